"""Finding where a port of a network parts from its reference."""

"""Training and evaluation of the bundled networks."""

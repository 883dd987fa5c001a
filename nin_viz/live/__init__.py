"""The live path: a socket that turns scenes into frames without a script rerun."""

"""Networks: a chain of named layers, and the card that describes it."""

"""Normalizations, each a frozen value that can be called on a batch of feature maps."""

"""The larger tabs of Class maps."""

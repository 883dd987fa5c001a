"""The measurements behind the Evidence page."""

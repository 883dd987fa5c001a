"""The error that every edge of the app shows to the user as it stands."""


class InputError(ValueError):
    """A file, link or setting cannot be used. The message names the cause."""

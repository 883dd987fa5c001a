"""Where the files that ship with the app are."""

from pathlib import Path


def bundled(name: str) -> Path:
    """A top-level folder of the checkout, which a wheel holds inside the package."""
    package = Path(__file__).parent
    installed = package / name
    return installed if installed.exists() else package.parent / name

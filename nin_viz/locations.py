"""Where the files that ship with the app are, and how its owner names more."""

from pathlib import Path

MODEL_FOLDERS_VARIABLE = "NIN_VIZ_MODELS"
PHOTO_FOLDER_VARIABLE = "NIN_VIZ_PHOTOS"
CACHE_VARIABLE = "NIN_VIZ_CACHE"
DOWNLOADS_VARIABLE = "NIN_VIZ_ALLOW_DOWNLOADS"


def bundled(name: str) -> Path:
    """A top-level folder of the checkout, which a wheel holds inside the package."""
    package = Path(__file__).parent
    installed = package / name
    return installed if installed.exists() else package.parent / name

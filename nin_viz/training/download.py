"""Rebuilds a photo set's folder from its git repositories."""

import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from nin_viz.errors import InputError
from nin_viz.training.datasets import SETS, Source

GITHUB = "https://github.com/{owner}/{name}"
_PHOTOS = ":(icase)*.[jp][pn]*g"  # JPEG and PNG


def download(name: str, parent: Path, address: str) -> None:
    """Make the set's folder in `parent`. `address` is a pattern like GITHUB."""
    parent.mkdir(parents=True, exist_ok=True)
    # Renamed into place, so that a set's folder is always complete.
    with TemporaryDirectory(prefix=f".{name}-", dir=parent) as scratch:
        photos = Path(scratch, "photos")
        for index, source in enumerate(SETS[name].sources):
            _unpack(source, address, Path(scratch, f"{index}.git"), photos / source.into)
        photos.rename(parent / name)


def _unpack(source: Source, address: str, repository: Path, folder: Path) -> None:
    owner, name = source.repository.split("/")
    remote = address.replace("{owner}", owner).replace("{name}", name)
    folder.mkdir(parents=True, exist_ok=True)
    for step in (
        ("init", "--bare"),
        ("fetch", "--no-tags", "--", remote, source.tree),
        (f"--work-tree={folder}", "checkout", source.tree, "--", _PHOTOS),
    ):
        try:
            subprocess.run(
                ["git", f"--git-dir={repository}", *step],
                check=True,
                capture_output=True,
                text=True,
                errors="replace",
                # GitHub answers for a missing repository by asking for a password.
                env={**os.environ, "GIT_TERMINAL_PROMPT": "0"},
            )
        except FileNotFoundError as error:
            raise InputError("Downloading needs git, which is not installed.") from error
        except subprocess.CalledProcessError as error:
            cause = error.stderr.strip().partition("\n")[0]
            raise InputError(f"git could not get the photos of {remote}: {cause}") from error

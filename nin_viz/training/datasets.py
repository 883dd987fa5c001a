"""The photo sets behind the bundled networks, and where they are published."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Source:
    repository: str  # owner/name on GitHub
    # The git id of the photos' folder. Unlike a commit, it brings no other files with it.
    tree: str
    into: str = ""  # of the set. A photo's path decides whether it is held out.


@dataclass(frozen=True)
class PhotoSet:
    contents: str
    photos: int
    sources: tuple[Source, ...]


SETS = {
    "imagenet-50k": PhotoSet(
        "photos of ImageNet's training set",
        50_000,
        (
            Source(
                "jerryzhao173985/Advanced-Vision-Image-Classification",
                "37714531d7f961a71dedc16a515d62c04da678a6",  # aea5d03361:data
                into="data",
            ),
        ),
    ),
    "imagenet-samples": PhotoSet(
        "ImageNet photos",
        2_000,
        (
            Source(
                "ajschumacher/imagen",
                "2edd1af48b1e26c7685bc653dd3288ffc4824406",  # 2e8718956e:imagen
                into="imagen",
            ),
            Source(
                "EliSchwartz/imagenet-sample-images",
                "0a95d9cc62e5337173fc2ec8b26f1f4a1f74eaa2",  # bc69043e28:./
            ),
        ),
    ),
    "evaluation": PhotoSet(
        "photos of ImageNet's validation set",
        1_300,
        (
            Source(
                "VeriSilicon/acuity-dataset",
                "baee3d657600e76d92dfa03f86d709ecaad02e26",  # aded2e9f22:ILSVRC2012_VAL_SET/data
            ),
        ),
    ),
}


def credit(name: str, photos: int) -> str:
    """What a card says of a folder. A known set is told by its name and size."""
    known = SETS.get(name)
    if known is None or known.photos != photos:
        return f"{photos:,} photos from a folder named {name}"
    addresses = " and ".join(f"github.com/{source.repository}" for source in known.sources)
    return f"{photos:,} {known.contents}, from {addresses}"

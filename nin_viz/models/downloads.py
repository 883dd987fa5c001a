"""Published networks, fetched on request and kept as model folders."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import platformdirs

from nin_viz.errors import InputError
from nin_viz.locations import CACHE_VARIABLE

_CHUNK_BYTES = 1 << 18


@dataclass(frozen=True)
class Download:
    title: str
    origin: str
    licence: str
    megabytes: int
    address: str
    checksum: str
    suffix: str
    preset: str
    size: int = 224
    architecture: str | None = None


_IMAGENET_TERMS = (
    "It was trained on ImageNet, whose terms allow non-commercial research and education."
)

DOWNLOADS = {
    "caffe-alexnet": Download(
        "Caffe's AlexNet",
        "The Berkeley Vision and Learning Center's AlexNet, with its own LRN.",
        f"Unrestricted use, by its authors. {_IMAGENET_TERMS}",
        244,
        "http://dl.caffe.berkeleyvision.org/bvlc_alexnet.caffemodel",
        "sha1:9116a64c0fbe4459d18f4bb6b56d647b63920377",
        ".caffemodel",
        "caffe-imagenet",
        size=227,
    ),
    "authors-nin": Download(
        "The authors' NIN",
        "Lin, Chen and Yan's own ImageNet weights. It has no LRN.",
        "Non-commercial use.",
        30,
        "https://www.dropbox.com/s/0cidxafrb2wuwxw/nin_imagenet.caffemodel?dl=1",
        "sha1:8e89c8fcd46e02780e16c867a5308e7bb7af0803",
        ".caffemodel",
        "caffe-imagenet",
    ),
    "torchvision-alexnet": Download(
        "torchvision's AlexNet",
        "torchvision's narrower AlexNet. It has no LRN.",
        f"torchvision's code is BSD 3-Clause. {_IMAGENET_TERMS}",
        244,
        "https://download.pytorch.org/models/alexnet-owt-7be5be79.pth",
        "sha256:7be5be791159472b1fbf3c69796f7cb30dca7ad8466c2df70058c37116cdee02",
        ".pth",
        "torchvision",
        architecture="alexnet",
    ),
    "resnet18": Download(
        "ResNet-18",
        "timm's resnet18.a1_in1k, a modern reference. Its classifier runs before the average here, "
        "which gives the same logits and exact class maps.",
        f"Apache 2.0. {_IMAGENET_TERMS}",
        47,
        "https://huggingface.co/timm/resnet18.a1_in1k/resolve/main/model.safetensors",
        "sha256:80c49dee3da4822c009c5a7fe591e9223c5a2cfcf95a4067ca4dfb5a7b89c612",
        ".safetensors",
        "torchvision",
        architecture="resnet18",
    ),
}


def cache_folder() -> Path:
    place = os.environ.get(CACHE_VARIABLE)
    return Path(place).expanduser() if place else platformdirs.user_cache_path("nin-viz")


def fetch(name: str, progress: Callable[[float], object] | None = None) -> Path:
    """The model's folder. Without `progress`, a bar is drawn in the terminal."""
    from nin_viz.models import folders
    from nin_viz.models.importers.answers import Answers
    from nin_viz.models.importers.assemble import assemble
    from nin_viz.models.importers.files import read_file

    wanted, folder = DOWNLOADS[name], cache_folder() / name
    if not (folder / folders.CARD).exists():
        draft = read_file(_retrieve(name, progress), architecture=wanted.architecture)
        answers = Answers(wanted.preset, wanted.size, labels="imagenet")
        network = assemble(draft, answers, wanted.title, wanted.origin, wanted.licence)
        folders.save_model(network, folder)
    return folder


def _retrieve(name: str, progress: Callable[[float], object] | None) -> Path:
    import pooch

    wanted = DOWNLOADS[name]
    pooch.get_logger().setLevel("WARNING")
    bar = _Bar(progress, wanted.megabytes * 10**6) if progress else True
    downloader = pooch.HTTPDownloader(bar, _CHUNK_BYTES)
    try:
        return Path(
            pooch.retrieve(
                wanted.address,
                wanted.checksum,
                name + wanted.suffix,
                cache_folder(),
                downloader=downloader,
            )
        )
    except ValueError as error:
        raise InputError(
            f"What came for {wanted.title} has the wrong checksum, and was deleted."
        ) from error
    except OSError as error:  # the network's errors are among these
        cause = (
            error.strerror
            or f"{urlsplit(wanted.address).hostname} could not be reached, or did not send it"
        )
        raise InputError(
            f"{wanted.title} was not downloaded: {cause}. The bundled models need no network."
        ) from error


@dataclass
class _Bar:
    """What pooch expects of a progress bar."""

    report: Callable[[float], object]
    expected: int
    total: int = 0
    done: int = 0

    def update(self, count: int) -> None:
        self.done += count
        self.report(min(1.0, self.done / (self.total or self.expected)))

    def reset(self) -> None:
        self.done = 0

    def close(self) -> None:
        self.report(1.0)

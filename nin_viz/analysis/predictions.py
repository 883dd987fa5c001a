"""The top classes of many photo files."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from nin_viz.errors import InputError
from nin_viz.images.decode import Photo, load_image
from nin_viz.models.network import Network
from nin_viz.models.run import Run
from nin_viz.models.settings import Settings


@dataclass(frozen=True)
class Guess:
    index: int
    label: str
    probability: float


@dataclass(frozen=True)
class Prediction:
    file: Path
    guesses: tuple[Guess, ...] = ()
    problem: str | None = None


def predict(
    network: Network,
    files: Sequence[Path],
    settings: Settings,
    count: int,
    workers: int,
    also: Callable[[Path, Photo, Run], None] | None = None,
) -> Iterator[Prediction]:
    """In the order of `files`. A file that fails has a `problem`, and the rest go on."""
    labels = network.card.labels

    def of_file(file: Path) -> Prediction:
        try:
            photo = load_image(file)
            run = Run(network, network.card.preprocessing.fitted(photo)).branch(settings)
            if not run.logits.isfinite().all():
                raise InputError("The network's numbers overflow under these settings.")
            if also:
                also(file, photo, run)
        except (InputError, OSError) as error:
            return Prediction(file, problem=str(error))
        chances, indices = (top.tolist() for top in run.probabilities.topk(min(count, len(labels))))
        guesses = (Guess(i, labels[i], p) for i, p in zip(indices, chances, strict=True))
        return Prediction(file, tuple(guesses))

    pool = ThreadPoolExecutor(workers)
    try:
        yield from pool.map(of_file, files)
    finally:
        pool.shutdown(cancel_futures=True)

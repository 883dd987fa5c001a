"""The commands that write the Evidence page's results files."""

from pathlib import Path

import click

from nin_viz.cli.options import EXISTING_FOLDER, FILE, FOLDER, say, threads_option, use_threads

_out_option = click.option("--out", required=True, type=FOLDER, help="Where the results file goes.")


@click.group()
def evidence() -> None:
    """Measure what the Evidence page shows."""


@evidence.command()
@click.argument("folder", type=EXISTING_FOLDER)
@click.option("--model", required=True, metavar="NAME_OR_PATH")
@click.option("--labels", required=True, type=FILE, help="A CSV file, as for evaluate.")
@_out_option
@threads_option
def network(folder: Path, model: str, labels: Path, out: Path, threads: int | None) -> None:
    """Try other LRN settings, contrasts and shifts on the photos in FOLDER."""
    from nin_viz.analysis.evidence import results
    from nin_viz.models import catalogue, folders
    from nin_viz.training import answers
    from nin_viz.training.experiments import sensitivity

    use_threads(threads)
    place = catalogue.model_folder(model)
    truth = answers.LabelsFile(labels).answers(folder, folders.read_card(place).labels)
    out.mkdir(parents=True, exist_ok=True)
    path = out / f"{place.resolve().name}.json"
    results.write(sensitivity.measure(place, folder, truth), path)
    say(f"Wrote {path}.")


@evidence.command("small-networks")
@click.argument("training", type=EXISTING_FOLDER)
@click.argument("test", type=EXISTING_FOLDER)
@click.option("--width", required=True, type=click.IntRange(6, 192), help="The paper has 192.")
@click.option("--images", required=True, type=click.IntRange(640), help="How many to train on.")
@click.option("--epochs", required=True, type=click.IntRange(1))
@click.option("--work", required=True, type=FOLDER, help="Holds the runs. Run again to resume.")
@_out_option
@threads_option
def small_networks(
    training: Path, test: Path, work: Path, out: Path, threads: int | None, **size: int
) -> None:
    """Train five small networks on CIFAR-10's TRAINING folder, three times each."""
    from nin_viz.analysis.evidence import results
    from nin_viz.training.experiments import small_runs

    use_threads(threads)
    out.mkdir(parents=True, exist_ok=True)
    path = out / f"{results.SMALL_NETWORKS}.json"
    results.write(small_runs.measure(training, test, results.Size(**size), work, say), path)
    say(f"Wrote {path}.")

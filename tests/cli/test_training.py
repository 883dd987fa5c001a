import json
import os
import shlex
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from click.testing import CliRunner
from PIL import Image

from nin_viz import load_image
from nin_viz.cli import main
from nin_viz.models.folders import read_card, read_network
from nin_viz.training import teacher
from nin_viz.training.loop import Trainer
from nin_viz.training.recipes import RECIPES
from tests.training import stand_ins

TRAIN = "train photos --recipe nin-imagenet --work work --out out"
ONE_STEP = "--minutes 1e-9"
EVALUATE = "evaluate colours --model model"


def run(line):
    return CliRunner().invoke(main, shlex.split(line), catch_exceptions=False)


def succeed(line):
    result = run(line)
    assert result.exit_code == 0, result.output
    return result


@pytest.fixture(autouse=True)
def folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "timm", None)  # as without the train extra
    stand_ins.write_photos(Path("photos"), 6)
    stand_ins.write_colour_photos(Path("colours"))
    stand_ins.write_colour_model(Path("model"))


@pytest.fixture
def tiny(monkeypatch):
    monkeypatch.setattr(teacher, "Teacher", stand_ins.Teacher)
    monkeypatch.setitem(RECIPES, "nin-imagenet", stand_ins.NIN)


def test_the_commands_load_without_torch():
    code = "import sys, nin_viz.cli; print({'torch', 'streamlit'} & set(sys.modules))"
    root = Path(__file__).parents[2]
    assert subprocess.check_output([sys.executable, "-c", code], cwd=root).strip() == b"set()"


def test_help_names_every_recipe():
    text = succeed("train --help").output
    assert all(name in text for name in RECIPES)


def test_no_command_starts_the_app(monkeypatch):
    monkeypatch.setattr("nin_viz.ui.server.serve", lambda hosting: print(hosting.port))
    assert succeed("--port 8600").output == "8600\n"


def test_train_leaves_out_evaluation_photos_and_only_exports_once_finished(tiny):
    Path("reserved").mkdir()
    shutil.copy("photos/0.png", "reserved/ILSVRC2012_val_1.png")
    shutil.copy("photos/1.png", "photos/ILSVRC2012_val_2.png")
    result = succeed(f"{TRAIN} {ONE_STEP} --exclude reserved")
    assert "5 to train on, 0 held out, 1 dropped" in result.output
    training = read_card(Path("out")).training
    assert (training.data, training.images_seen) == (("6 photos from a folder named photos",), 4)

    weights = Path("out/weights.safetensors").read_bytes()
    shutil.rmtree("out")
    assert "is at 100%" in succeed(f"{TRAIN} --exclude reserved").output
    assert Path("out/weights.safetensors").read_bytes() == weights


def test_an_interrupted_run_can_be_exported_untouched_and_then_finished(tiny, monkeypatch):
    def interrupted(trainer, minutes, epochs):
        trainer.step()
        trainer.position.progress = 0.5
        trainer.save()
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Trainer, "run", interrupted)
        assert run(f"{TRAIN} {ONE_STEP}").exit_code == 1
    checkpoint = Path("work/nin-imagenet/checkpoint.pt")
    before = checkpoint.read_bytes()
    succeed(f"{TRAIN} {ONE_STEP} --export-only")
    assert checkpoint.read_bytes() == before
    assert read_card(Path("out")).training.images_seen == 4
    assert "--minutes" in run(TRAIN).output
    assert "is at 50%" in succeed(f"{TRAIN} {ONE_STEP}").output
    assert read_card(Path("out")).training.images_seen == 8


def test_start_from_carries_the_weights_images_and_credits_on(tiny):
    succeed(f"{TRAIN} {ONE_STEP}")
    first = read_network(Path("out"))
    with torch.no_grad():
        first.conv1.weight.neg_()  # unlike anything that a fresh start draws
    stand_ins.write_model(Path("out"), first.card, first.state_dict())
    stand_ins.write_photos(Path("more"), 5, seed=1)
    line = f"train more --recipe nin-imagenet --work w2 --out o2 --start-from out {ONE_STEP}"
    for _ in range(2):  # The second time, the checkpoint must not add them again.
        succeed(line)
        second = read_network(Path("o2"))
        assert second.card.training.images_seen == 8
        assert [text.split()[-1] for text in second.card.training.data] == ["photos", "more"]
    filters = (network.conv1.weight.flatten(1) for network in (first, second))
    assert torch.cosine_similarity(*filters).min() > 0.99


@pytest.fixture
def shapes(monkeypatch):
    """Two classes that differ in colour, and a recipe that learns them from the labels."""
    for label, colour in (("évier", (200, 40, 40)), ("<b>sky", (40, 40, 200))):
        Path("mine", label).mkdir(parents=True)
        for index in range(20):
            Image.new("RGB", (40, 30), tuple(c + index for c in colour)).save(
                f"mine/{label}/{index}.png"
            )
    recipe = replace(stand_ins.NIN, fine_hint=None, side=96, held_out_one_in=5, adam_rate=0.05)
    monkeypatch.setitem(RECIPES, "nin-own-classes", recipe)
    return "train mine --recipe nin-own-classes --work work --out own"


def test_own_classes_are_learnt_without_a_teacher_and_listed_in_the_app(shapes):
    result = succeed(f"{shapes} --epochs 5 --title Kitchen")
    network = read_network(Path("own"))
    card = network.card
    assert (card.title, card.labels) == ("Kitchen", ("<b>sky", "évier"))
    assert (card.training.teacher, card.accuracy.top1) == (None, 1)
    trained = 40 - card.accuracy.images
    assert f"{trained} to train on" in result.output
    assert 5 * trained <= card.training.images_seen <= 5 * trained + 4
    assert "<b>sky (20), évier (20)" in result.output
    assert network.run(load_image("mine/évier/0.png")).probabilities[1] > 0.7


def test_own_classes_keep_the_hidden_layers_of_the_model_that_they_start_from(shapes, tiny):
    succeed(f"{TRAIN} {ONE_STEP}")
    first = read_network(Path("out"))
    with torch.no_grad():
        first.conv1.weight.neg_()
    stand_ins.write_model(Path("out"), first.card, first.state_dict())
    succeed(f"{shapes} {ONE_STEP} --start-from out")
    filters = (network.conv1.weight.flatten(1) for network in (first, read_network(Path("own"))))
    assert torch.cosine_similarity(*filters).min() > 0.99


def test_a_checkpoint_never_takes_other_class_names(shapes):
    succeed(f"{shapes} {ONE_STEP}")
    Path("mine/évier").rename("mine/a")
    assert "is for other classes" in run(f"{shapes} --cache other").output


def test_a_full_gpu_is_explained_in_one_line(tiny, monkeypatch):
    def overflow(_):
        raise torch.OutOfMemoryError

    monkeypatch.setattr(Trainer, "step", overflow)
    last_line = run(f"{TRAIN} {ONE_STEP}").output.splitlines()[-1]
    assert last_line.startswith("Error: The GPU ran out of memory.")


def test_train_without_timm_says_what_to_install():
    assert "pip install timm" in run(f"{TRAIN} {ONE_STEP}").output


def test_download_keeps_a_folder_that_exists():
    Path("data/evaluation").mkdir(parents=True)
    assert "Keeping" in succeed("download data --only evaluation --address 'mirror/{name}'").output


def test_evaluate_prints_a_table():
    assert succeed(f"{EVALUATE} --k 10").stdout.splitlines()[1:] == [
        "Photos: 4",
        "Settings     Top-1 (95% interval)      Top-5 (95% interval)",
        "as trained    50.0% (15.0% to 85.0%)    75.0% (30.1% to 95.4%)",
        "k=10           0.0% (0.0% to 49.0%)     50.0% (15.0% to 85.0%)",
    ]


def test_evaluate_reports_bad_photos_and_records_the_rest_as_trained():
    Path("colours/cut.jpg").write_bytes(b"\xff\xd8\xff")
    Path("labels.csv").write_text("file,class\ncut.jpg,0\nred/a.png,0\ngone.jpg,0\ngreen/c.png,1")
    result = succeed(f"{EVALUATE} --labels labels.csv --sweep k=10,1 --json --record 'Two colours'")
    assert "Skipped cut.jpg" in result.stderr
    report = json.loads(result.stdout)
    assert (report["images"], report["skipped"]) == (2, ["cut.jpg", "gone.jpg"])
    found = [(row["settings"], row["top1"]["accuracy"]) for row in report["results"]]
    assert found == [({}, 0.5), ({"k": 10}, 0), ({"k": 1}, 0.5)]
    accuracy = read_card(Path("model")).accuracy
    assert dict(accuracy) == {"top1": 0.5, "top5": 1, "images": 2, "data": "Two colours"}


@pytest.mark.skipif(not Path("/dev/fd").is_dir(), reason="pipes have no paths here")
def test_evaluate_takes_its_labels_from_a_pipe():
    reading, writing = os.pipe()
    os.write(writing, b"file,class\nred/a.png,0\ngreen/c.png,1")
    os.close(writing)
    with os.fdopen(reading):
        report = json.loads(succeed(f"{EVALUATE} --labels /dev/fd/{reading} --json").stdout)
    assert (report["images"], report["results"][0]["top1"]["correct"]) == (2, 1)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("evaluate nowhere", "does not exist"),
        ("evaluate model --model model", "no photos"),
        ("evaluate photos --model model", "give --labels"),
        ("evaluate colours --model nothing", "not a file, a model folder"),
        (f"{EVALUATE} --labels nothing.csv", "cannot be read"),
        (f"{EVALUATE} --labels photos/0.png", "CSV file"),
        (f"{EVALUATE} --n 4", "odd"),
        (f"{EVALUATE} --alpha nan", "finite"),
        (f"{EVALUATE} --alpha much", "not a valid float"),
        (f"{EVALUATE} --sweep gamma=1", "A sweep is"),
        (f"{EVALUATE} --sweep n=3.5", "A sweep is"),
        (f"{EVALUATE} --sweep k=1,0", "above 0"),
        (f"{EVALUATE} --k 1 --sweep k=2", "given twice"),
        (f"{EVALUATE} --keep-strength", "needs a changed setting"),
        (f"{EVALUATE} --record --json", "needs a name"),
        (TRAIN, "--minutes"),
        (f"{TRAIN} --minutes 1 --epochs 1", "not both"),
        (f"{TRAIN} {ONE_STEP} --recipe nin-cifar10", "in no class's sub-folder"),
        (f"{TRAIN} {ONE_STEP} --recipe nin-cifar10 --exclude colours", "has none"),
        (f"{TRAIN} --minutes 0", "above 0"),
        (f"{TRAIN} --export-only", "no checkpoint"),
        (f"{TRAIN} {ONE_STEP} --recipe vgg", "not one of the recipes"),
        (f"{TRAIN} {ONE_STEP} --exclude photos", "Two folders are named photos"),
        (f"{TRAIN} {ONE_STEP} --start-from model", "not the recipe's"),
        (f"{TRAIN} {ONE_STEP} --out photos/0.png/out", "photos/0.png/out"),
        ("download data --address mirror", "must be a pattern"),
        ("download data --address 'mirror/{name}' --only evaluation --only cifar", "not one of"),
    ],
)
def test_bad_input_gives_one_line(tiny, line, message):
    result = run(line)
    assert result.exit_code != 0
    assert result.output.splitlines()[-1].startswith("Error: ")
    assert len(result.output.splitlines()) == 1
    assert message in result.output

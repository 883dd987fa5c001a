import csv
import io
import json
import os
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from nin_viz.cli import main
from tests.training import stand_ins


def predict(line):
    arguments = ["predict", "--model", "model", *shlex.split(line)]
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


@pytest.fixture(autouse=True)
def folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    stand_ins.write_colour_photos(Path("colours"))
    stand_ins.write_colour_model(Path("model"))


def test_the_table_has_the_softmax_of_the_logits():
    # Red is 200 / 5 = 40, level with the constant class d, and 10 above e.
    assert predict("colours/red/a.png --k 5 --top 3").stdout.splitlines()[3].split() == [
        "e",
        "<0.1%",
    ]
    assert predict("colours/red/a.png --k 4.878 --top 2").stdout.splitlines() == [
        "File                Class   Probability",
        "colours/red/a.png   red     73.1%",  # 1 / (1 + e^-1)
        "                    d       26.9%",
    ]


def test_a_bad_file_is_reported_and_the_rest_are_done():
    Path("colours/cut.jpg").write_bytes(b"\xff\xd8\xff")
    result = predict("colours gone.png colours/red/a.png --format json --top 1")
    assert result.exit_code == 1
    assert "Skipped colours/cut.jpg: The image is cut short" in result.stderr
    entries = json.loads(result.stdout)
    assert [entry["file"] for entry in entries if "error" in entry] == [
        "colours/cut.jpg",
        "gone.png",
    ]
    tops = [entry["classes"][0]["label"] for entry in entries if "classes" in entry]
    assert tops == ["sky blue", "red", "red", "red"]


def test_file_names_stay_text():
    names = ["=1+1.png", "a\x1b[31m\n.png", os.fsdecode(b"caf\xe9.png")]
    for name in names:
        shutil.copy("colours/red/a.png", name)
    rows = csv.reader(io.StringIO(predict(f"{shlex.join(names)} --format csv --top 1").stdout))
    assert [row[0] for row in rows][1:] == ["'=1+1.png", "a\\x1b[31m\\n.png", "caf\\udce9.png"]
    assert "\x1b" not in predict(shlex.join(names)).stdout


def test_overlays_lie_on_the_evidence_and_never_replace_or_become_photos():
    photo = Image.new("RGB", (64, 64))
    photo.paste((255, 0, 0), (0, 0, 32, 64))
    photo.save("colours/a.png")
    for _ in range(2):
        assert len(json.loads(predict("colours --overlays . --format json").stdout)) == 5
    overlays = {path.as_posix() for path in Path().rglob("a.*.jpg")}
    assert overlays == {"colours/a.png.heatmap.jpg", "colours/red/a.png.heatmap.jpg"}
    change = abs(np.asarray(Image.open("colours/a.png.heatmap.jpg"), int) - np.asarray(photo))
    assert change[:, :24].mean() > 20 > 2 > change[:, 44:].mean()


@pytest.mark.parametrize(
    ("line", "message"),
    [("model", "no photos"), ("colours --n 2", "odd"), ("colours --top 0", "--top")],
)
def test_bad_input_gives_one_line(line, message):
    (error,) = predict(line).output.splitlines()
    assert message in error

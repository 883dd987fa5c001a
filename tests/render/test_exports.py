import csv
import io

import numpy as np
import pytest
from PIL import Image

from nin_viz import LRN, BatchNorm, LocalContrastNorm
from nin_viz.analysis.stage import Stage
from nin_viz.render import exports
from nin_viz.render.slide import slide_png
from nin_viz.scene import Panel, Scene

PANELS = (
    Panel(name='=HYPERLINK("x") $a^{$'),
    Panel(norm=LRN(alpha=1 / 3000), only="norm2", keep_strength=True, name="猫"),
    Panel(norm=LocalContrastNorm(across_channels=False, scale=20)),
    Panel(norm=BatchNorm()),
)


@pytest.fixture
def stage(photo):
    return Stage(Scene(photo="macaw", panels=PANELS, layer="norm2", contrast=0.8, opacity=0), photo)


def test_the_python_lines_reproduce_the_arrays(stage):
    arrays, space = np.load(io.BytesIO(exports.arrays_npz(stage))), {}
    exec(exports.python_lines(stage), space)
    assert list(space["runs"]) == ["A", "B", "C", "D"]
    for letter, run in space["runs"].items():
        np.testing.assert_array_equal(arrays[f"{letter}_logits"], run.logits)
        np.testing.assert_array_equal(arrays[f"{letter}_after"], run.activations["norm2"])


def test_the_table_keeps_names_as_text_and_settings_by_layer(stage):
    rows = list(csv.DictReader(io.StringIO(exports.statistics_csv(stage).decode("utf-8-sig"))))
    assert rows[0]["name"] == "'" + PANELS[0].name
    assert [row["settings"][:12] for row in rows[2:4]] == ["alpha=0.0001", "alpha=0.0003"]
    maps = stage.run(0).activations
    assert float(rows[0]["rms_gain"]) == pytest.approx(
        float(maps["norm1"].norm() / maps["relu1b"].norm()), rel=1e-3
    )


def test_the_slide_is_full_hd_and_changes_only_in_the_changed_panel(stage, photo):
    other = Stage(stage.scene.with_panel(3, norm=BatchNorm(scale=9)), photo)
    first, second = (np.asarray(Image.open(io.BytesIO(slide_png(each)))) for each in (stage, other))
    assert first.shape[:2] == (1080, 1920)
    assert np.flatnonzero((first != second).any((0, 2))).min() > 0.69 * 1920

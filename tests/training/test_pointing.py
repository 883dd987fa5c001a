import numpy as np
import pytest
from PIL import Image

from nin_viz import InputError, load_model
from nin_viz.analysis.intervals import Share
from nin_viz.analysis.variants import Variant
from nin_viz.images.inputs import Box
from nin_viz.training import answers, evaluation, pointing
from tests.training.stand_ins import write_colour_model


@pytest.mark.parametrize("seed", range(10))
def test_the_covered_share_is_the_share_of_painted_cells(seed):
    painted, boxes = np.zeros((10, 10)), []
    for xs, ys in np.sort(np.random.default_rng(seed).integers(0, 11, (4, 2, 2))):
        painted[slice(*ys), slice(*xs)] = 1
        boxes.append(Box(xs[0] / 10, ys[0] / 10, xs[1] / 10, ys[1] / 10))
    assert pointing.covered_share(boxes) == pytest.approx(painted.mean())


def test_the_peak_is_counted_against_the_centre_on_small_boxes_only(tmp_path):
    photo = Image.new("RGB", (8, 8))
    photo.putpixel((6, 1), (255, 0, 0))
    boxes = {
        "found": "0.7 0.1 0.9 0.3",
        "second": "0 0 0.1 0.1;0.7 0.1 0.9 0.3",
        "centred": "0.4 0.4 0.6 0.6",
        "large": "0 0 1 1",
        "none": "",
    }
    for name in boxes:
        photo.save(tmp_path / f"{name}.png")
    labels = tmp_path / "labels.csv"
    labels.write_text(
        "file,class,boxes\n" + "".join(f"{n}.png,red,{b}\n" for n, b in boxes.items())
    )
    network = load_model(write_colour_model(tmp_path / "model"))
    listed = answers.LabelsFile(labels)
    truth = listed.answers(tmp_path, network.card.labels)
    found = evaluation.evaluate(network, tmp_path, truth, [Variant()], listed.boxes())
    assert found.pointing == evaluation.Pointing(Share(2, 3), Share(1, 3))


@pytest.mark.parametrize("box", ["10 20 110 120", "0 0 1", "0.5 0 0.2 1", "nan 0 1 1", "a b c d"])
def test_a_box_in_other_units_is_refused(tmp_path, box):
    (tmp_path / "labels.csv").write_text(f"file,class,boxes\na.png,0,{box}")
    with pytest.raises(InputError, match="line 2: a box is"):
        answers.LabelsFile(tmp_path / "labels.csv").boxes()

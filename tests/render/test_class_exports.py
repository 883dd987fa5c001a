import io

import numpy as np
import pytest
from PIL import Image

import nin_viz
from nin_viz import InputError
from nin_viz.analysis.stage import Stage
from nin_viz.live.visitors import Visitors
from nin_viz.render import class_exports, stills
from nin_viz.scene import Scene


def test_an_overlay_has_the_uploads_own_size_and_stays_in_the_crop(model_name, photo):
    visitor = Visitors().arrive()
    large = Image.fromarray(photo.pixels).resize((2400, 1200))
    name = visitor.add(stills.file_bytes(large), "large.png")
    stage = visitor.stage(Scene(model=model_name, photo=name))
    exported = Image.open(io.BytesIO(class_exports.overlay_png(stage, visitor.full_size(name))))
    assert exported.size == (2400, 1200)
    columns = np.flatnonzero((np.asarray(exported) != np.asarray(large)).any((0, 2)))
    first, last = (600, 1799) if model_name.startswith("alexnet") else (0, 2399)
    assert first <= columns.min() < columns.max() <= last


def test_the_exported_maps_average_to_the_logits():
    arrays = np.load(
        io.BytesIO(
            class_exports.maps_npz(Visitors().arrive().stage(Scene(reading="raw", target=9)))
        )
    )
    np.testing.assert_allclose(arrays["class_maps"].mean((1, 2)), arrays["logits"], rtol=1e-5)
    np.testing.assert_array_equal(arrays["heatmap"], arrays["class_maps"][9])


@pytest.mark.parametrize("tab", class_exports.PLAIN_TABS)
def test_an_export_leaves_out_the_choices_that_its_tab_does_not_show(nin, photo, tab):
    scene = Scene(photo="macaw", tab=tab, enlarge=2, reading="raw", target=9)
    arrays = np.load(io.BytesIO(class_exports.maps_npz(Stage(scene, photo))))
    maps = nin.run(photo).class_maps
    np.testing.assert_allclose(arrays["heatmap"], maps[9] - maps.mean(0), atol=1e-4)


def test_a_notebook_shows_a_rescaling_as_a_change(nin, photo):
    runs = [nin.run(photo, nin_viz.LRN(alpha=0, k=k)) for k in (1, 9)]
    bright, dim = (np.asarray(nin_viz.show_maps(run))[..., 1].mean() for run in runs)
    assert bright > dim + 3
    assert nin_viz.show_heatmaps(runs[0], "Macaw", 3)._repr_png_().startswith(b"\x89PNG")


def test_a_notebook_shows_all_of_a_layer_with_few_channels(photo):
    run = nin_viz.load_model("nin-cifar10").run(photo)
    layer = run.network.card.class_map_layer
    assert nin_viz.show_maps(run, layer) == nin_viz.show_maps(run, layer, range(10))


def test_a_misspelt_class_gets_suggestions(nin, photo):
    with pytest.raises(InputError, match="nearest are: koala"):
        nin_viz.show_heatmaps(nin.run(photo), "koalla")


def test_the_difference_tab_exports_the_difference_and_no_class_rivals_itself(nin, photo):
    least, *_, most = nin.run(photo).logits.argsort().tolist()
    stage = (
        Visitors()
        .arrive()
        .stage(Scene(photo="macaw", tab="why-a-and-not-b", target=most, rival=least))
    )
    swapped = Visitors().arrive().stage(stage.scene.changed(target=least, rival=most))
    pictures = (
        Image.open(io.BytesIO(class_exports.overlay_png(s, photo))) for s in (stage, swapped)
    )
    first, second = (np.asarray(each).mean((0, 1)) @ (1, 0, -1) for each in pictures)
    assert first > 0 > second
    assert Visitors().arrive().stage(Scene(target=5, rival=5)).rival != 5

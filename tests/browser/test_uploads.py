import os
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

MAPS, HEATMAP = "Feature maps", "Class heatmap"


def marked(height, width, x, y):
    pixels = np.full((height, width, 3), 118, np.uint8)
    half = min(height, width) // 12
    row, column = int(y * height), int(x * width)
    pixels[row - half : row + half, column - half : column + half] = (0, 255, 0)
    return pixels


def centre_of(weights):
    return [
        (np.average(axis, weights=weights) + 0.5) / size
        for axis, size in zip(np.indices(weights.shape)[::-1], weights.shape[::-1], strict=True)
    ]


@pytest.mark.parametrize("shape", [(600, 400), (400, 600), (300, 1200)])
def test_an_upload_is_drawn_whole_with_its_marker_in_place(visit, shape):
    visitor = visit("?opacity=0")
    visitor.upload("marker.png", marked(*shape, x=0.7, y=0.3))
    drawn = visitor.pixels(HEATMAP)
    assert drawn.shape[1] / drawn.shape[0] == pytest.approx(shape[1] / shape[0], rel=0.02)
    assert centre_of(drawn[..., 1] - drawn[..., 0] > 128) == pytest.approx([0.7, 0.3], abs=0.01)


def test_the_heatmap_lies_only_on_the_crop_that_alexnet_saw(visit):
    visitor = visit("?model=alexnet-imagenet&opacity=0")
    visitor.upload("marker.png", marked(300, 900, x=0.55, y=0.4))
    bare = visitor.pixels(HEATMAP)
    visitor.slider("Opacity").fill("1")
    visitor.settle()
    columns = np.flatnonzero((visitor.pixels(HEATMAP) != bare).any((0, 2))) / bare.shape[1]
    assert 1 / 3 - 0.01 <= columns.min() < columns.max() <= 2 / 3 + 0.01


def test_a_refused_file_leaves_the_page_as_it_was(visit):
    visitor = visit("?class=5&k=3")
    visitor.upload("mine.png", marked(90, 120, 0.5, 0.5))
    assert "class" not in visitor.query
    maps, query = visitor.pixels(MAPS), visitor.query
    visitor.upload("<b>*x*.jpg", b"<!DOCTYPE html><html></html>")
    expect(
        visitor.page.get_by_text("“<b>*x*.jpg” was not opened. The file is a web page")
    ).to_be_visible()
    assert np.array_equal(visitor.pixels(MAPS), maps)
    assert visitor.query == query


def test_a_link_never_holds_an_upload(visit):
    owner = visit("?k=3")
    sample = owner.pixels(MAPS)
    owner.upload("private.png", marked(90, 120, 0.5, 0.5))
    other = visit(owner.page.url)
    expect(other.page.get_by_text("a link never holds one")).to_be_visible()
    assert "private" not in owner.page.url + other.page.content()
    assert np.array_equal(other.pixels(MAPS), sample)
    other.upload("copy.png", marked(90, 120, 0.5, 0.5))
    assert np.array_equal(other.pixels(MAPS), owner.pixels(MAPS))


def test_the_camera_gives_a_photo(visit):
    visitor = visit()
    visitor.press("Camera")
    visitor.page.wait_for_function("document.querySelector('video')?.currentTime > 0.3")
    visitor.page.get_by_role("button", name="Take Photo").click()
    visitor.page.wait_for_url("**/*photo=upload-1*")
    expect(visitor.page.get_by_role("dialog")).to_have_count(0)


@pytest.mark.skipif("NIN_VIZ_UPLOADS" not in os.environ, reason="needs a folder of real files")
def test_real_files_are_shown_or_refused(visit):
    visitor = visit()
    for path in sorted(Path(os.environ["NIN_VIZ_UPLOADS"]).glob("*/*")):
        photo = visitor.query.get("photo")
        visitor.upload(path.name, path.read_bytes())
        refused = path.parent.name == "refuse"
        assert visitor.page.get_by_text("was not opened").count() == refused, path.name
        assert (visitor.query.get("photo") == photo) == refused, path.name
        assert visitor.canvas(HEATMAP).is_visible()

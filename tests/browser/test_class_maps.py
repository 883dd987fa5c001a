import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from nin_viz.images.samples import load_sample
from nin_viz.scene import DEFAULT_PHOTO
from nin_viz.tour import steps
from tests.browser.test_explore import HEATMAP, expected


def test_search_pin_page_and_spot(visit):
    visitor = visit("class-maps")
    outputs, labels = expected()
    visitor.click_at(visitor.canvas(HEATMAP), 2.5 / 8, 3.5 / 6)
    assert visitor.top_classes()[0][0] == labels[outputs["relu4b"][:, 3, 2].argmax()]
    visitor.press("Pin ")
    visitor.page.get_by_role("textbox", name="Search").fill("dog")
    visitor.page.keyboard.press("Enter")
    summary = visitor.page.get_by_text("dog: 118 classes")
    total = float(re.search(r"([\d.]+)%", summary.inner_text())[1])
    assert total == pytest.approx(
        100 * outputs["logits"].softmax(0)[151:269].sum().item(), abs=0.11
    )
    visitor.press("Less likely")
    expect(visitor.page.get_by_text("2 of 2")).to_be_visible()
    expect(visitor.page.locator(".multiple strong").first).to_have_text(
        labels[outputs["logits"].argmax()]
    )


def test_the_sliders_stay_live_and_the_export_is_what_the_page_shows(visit):
    visitor = visit("class-maps?cells=1")
    start = visitor.pixels(HEATMAP)
    visitor.type("k", "3")
    drawn = visitor.pixels(HEATMAP)
    assert not np.array_equal(drawn, start)
    visitor.press("Export")
    with visitor.page.expect_download() as download:
        visitor.page.get_by_role("button", name="Class overlay").click()
    exported = Image.open(download.value.path())
    assert exported.size[::-1] == load_sample(DEFAULT_PHOTO).pixels.shape[:2]
    assert np.abs(np.asarray(exported.resize(drawn.shape[1::-1])) - drawn[..., :3]).mean() < 5


def test_a_dragged_patch_hides_the_same_place_in_both_networks(visit):
    visitor = visit("class-maps?tab=hide-and-shift&opacity=0")
    expect(visitor.page.get_by_text("another top class")).to_be_visible()
    visitor.point_at(visitor.canvas(HEATMAP), 0.2, 0.2)
    visitor.page.mouse.down()
    visitor.point_at(visitor.canvas(HEATMAP), 0.5, 0.6)
    visitor.settle()
    for index in (0, 1):
        drawn = visitor.pixels(HEATMAP, index)
        assert np.abs(drawn[int(0.6 * len(drawn)), drawn.shape[1] // 2, :3] - 118).max() <= 3
    visitor.page.mouse.up()
    visitor.page.wait_for_url("**/*patch=*")


def test_a_slow_estimate_can_be_stopped(visit):
    page = visit("class-maps?tab=captum&methods=grad-cam").page
    expect(page.get_by_text("correlation 1")).to_be_visible()
    for method in ("Occlusion", "Integrated Gradients"):
        page.get_by_role("button", name=method).click()
        page.wait_for_url(f"**/*{method.split()[0].lower()}*")
    stop = page.locator(".st-key-captum-bar").get_by_role("button", name="Stop")
    stop.click()
    page.wait_for_url("**/*methods=grad-cam")
    expect(page.get_by_role("progressbar").or_(stop)).to_have_count(0)
    expect(page.locator(".estimate")).to_have_count(2)


def test_uploads_are_stepped_through_with_the_same_settings(visit):
    visitor = visit("class-maps?k=3")
    for name, level in (("dark.png", 20), ("light.png", 230)):
        visitor.upload(name, np.full((60, 80, 3), level, np.uint8))
    visitor.press("Next upload")
    visitor.page.wait_for_url("**/*upload-1*")
    assert visitor.query["k"] == "3"


def test_a_layer_of_the_diagram_opens_below_it(visit):
    visitor = visit("inside")
    visitor.press("conv3a")
    expect(visitor.canvas("Feature maps of relu3a")).to_be_visible()
    visitor.page.get_by_role("tab", name="First filters").click()
    expect(visitor.page.get_by_role("img", name=re.compile(r"^Filter \d"))).to_have_count(96)


def test_the_tour_visits_every_step_and_gives_the_scene_back(visit):
    visitor = visit("?photo=koala", height=500)  # so that the button is a scroll away
    visitor.press("Take the tour")
    for index, step in enumerate(steps()):
        if index:
            visitor.page.keyboard.press("Enter")
        expect(visitor.page.get_by_text(step.title)).to_be_in_viewport()
        visitor.settle()
        onward = "Finish" if step is steps()[-1] else "Next step"
        expect(visitor.page.get_by_role("button", name=onward)).to_be_focused()
        path = "" if step.page == "explore" else step.page
        expect(visitor.page).to_have_url(re.compile(rf"\d/{path}(\?|$)"))
    expect(visitor.canvas(f"{HEATMAP} of macaw minus giant panda")).to_be_visible()
    visitor.page.get_by_role("button", name="End tour").click()
    visitor.page.wait_for_url("**/*photo=koala")

import re

import matplotlib
import numpy as np
import pytest
from playwright.sync_api import expect

from nin_viz.images.samples import load_sample
from nin_viz.models.catalogue import shared_model
from nin_viz.scene import DEFAULT_PHOTO
from tests import oracles
from tests.browser.driver import free_port, serving

MAPS, HEATMAP = "Feature maps", "Class heatmap"


def expected(name="nin-imagenet", photo=DEFAULT_PHOTO, **settings):
    model = shared_model(name)
    pixels = model.card.preprocessing.fitted(load_sample(photo)).pixels
    return oracles.forward(name, pixels, **settings), model.card.labels


def assert_classes(visitor, *args, **settings):
    outputs, labels = expected(*args, **settings)
    chance, index = outputs["logits"].softmax(0).max(0)
    label, shown, _ = visitor.top_classes()[0]
    assert label == labels[index]
    assert float(shown.strip("<>%")) == pytest.approx(100 * float(chance), abs=0.11)


def rows(visitor):
    return np.array_split(visitor.pixels(MAPS), 3)


def test_the_first_screen_is_whole_right_and_local(visit, address):
    visitor = visit()
    assert_classes(visitor)
    overflow = (
        "main => [main.scrollHeight - main.clientHeight, main.scrollWidth - main.clientWidth]"
    )
    assert visitor.page.get_by_test_id("stMain").evaluate(overflow) == [0, 0]
    expect(
        visitor.page.get_by_text(re.compile(r"% top-1.*We trained.*added the LRN"))
    ).to_be_visible()
    host = address.removeprefix("http://")
    assert [
        url for url in visitor.requests if host not in url and not url.startswith("data:")
    ] == []


def test_pictures_follow_a_held_drag_on_scales_that_hold_still(visit):
    visitor = visit()
    start, heat = rows(visitor), visitor.pixels(HEATMAP)
    still = visitor.page.locator(".ticks, .chosen strong")
    ticks = still.all_inner_texts()
    visitor.point_at(visitor.slider("alpha"), 0.43)
    visitor.page.mouse.down()
    visitor.point_at(visitor.slider("alpha"), 0.2)
    visitor.settle()
    before, after, change = rows(visitor)
    assert np.array_equal(before, start[0])
    assert after[..., 1].mean() > start[1][..., 1].mean()  # less α, less damping
    assert not np.array_equal(change, start[2])
    assert not np.array_equal(visitor.pixels(HEATMAP), heat)
    assert still.all_inner_texts() == ticks
    assert visitor.query == {}
    visitor.page.mouse.up()
    visitor.page.wait_for_url("**/*alpha=*")
    visitor.settle()
    assert_classes(visitor, alpha=float(visitor.query["alpha"]))


def test_off_and_as_trained_take_one_click(visit):
    visitor = visit()
    start = visitor.pixels(MAPS)
    visitor.press("LRN off")
    before, after, change = rows(visitor)
    assert np.array_equal(before, after)
    assert len(np.unique(change[change[..., 3] == 255], axis=0)) == 1
    visitor.press("As trained")
    assert np.array_equal(visitor.pixels(MAPS), start)
    assert {moved for _, _, moved in visitor.top_classes()} == {"±0"}


def test_hovering_reads_the_value_that_the_pixel_shows(visit):
    visitor = visit("?channel=20&k=3")
    drawn = visitor.pixels(MAPS)
    top = float(visitor.page.locator(".maps .ticks span").nth(2).inner_text())
    outputs, _ = expected(k=3)
    for across, down in ((0.19, 0.13), (0.56, 0.48), (0.8, 0.17)):
        x, y = int(across * drawn.shape[1]), int(down * drawn.shape[0])
        visitor.point_at(
            visitor.canvas(MAPS), (x + 0.5) / drawn.shape[1], (y + 0.5) / drawn.shape[0]
        )
        visitor.settle()
        text = visitor.page.locator(".readout").inner_text()
        channel, row, column, before, after, _, first, last = map(
            float, re.findall(r"\d+\.?\d*(?:e−\d+)?", text.replace(",", ""))
        )
        cell = int(channel), int(row), int(column)
        assert (before, after) == pytest.approx(
            (outputs["relu1b"][cell].item(), outputs["norm1"][cell].item()), rel=2e-3, abs=2e-3
        )
        assert (channel, first, last) == (20 + int(across * 8), channel - 2, channel + 2)
        colour = matplotlib.colormaps["viridis"](
            (before if down < 1 / 3 else after) / top, bytes=True
        )
        assert (
            before > top or np.abs(drawn[y - 1 : y + 2, x - 1 : x + 2] - colour).max(2).min() <= 16
        )
    assert not np.array_equal(visitor.pixels(MAPS), drawn)


def test_typed_values_apply_or_are_refused_by_name(visit):
    visitor = visit()
    visitor.type("beta", "0,6")
    visitor.type("k", "1,000")
    expect(visitor.page.get_by_text("That comma is ambiguous")).to_be_visible()
    visitor.type("n", "4")
    expect(visitor.page.get_by_text("n must be an odd whole number")).to_be_visible()
    expect(visitor.slider("beta")).to_have_value("0.6")
    assert_classes(visitor, beta=0.6)


def test_a_link_restores_the_scene(visit):
    first = visit()
    first.choose("Model", "AlexNet")
    first.choose("Photo", "Koala")
    first.choose("Layer", "relu3")
    first.choose("Class", "wombat")
    first.type("k", "4")
    first.page.get_by_text("All channels").click()
    first.page.wait_for_url("**/*all_channels=*")
    first.settle()
    second = visit(first.page.url)
    assert_classes(second, "alexnet-imagenet", "koala", k=4)
    expect(second.page.get_by_text("An estimate: Grad-CAM")).to_be_visible()
    for name in (MAPS + " of relu3, channels 0 to 383", HEATMAP + " of wombat"):
        assert np.array_equal(first.pixels(name), second.pixels(name))


def test_an_edited_link_gives_a_notice_as_text(visit):
    visitor = visit("?n=4&k=6&layer=<img src=x>")
    expect(visitor.page.get_by_text("layer=<img src=x>")).to_be_visible()
    expect(visitor.page.get_by_text("n must be an odd")).to_be_visible()
    assert_classes(visitor, k=6)


def test_two_visitors_keep_their_own_results(visit):
    first, second = visit(), visit()
    first.type("alpha", "3e-4")
    second.type("beta", "0.65")
    assert_classes(first, alpha=3e-4)
    assert_classes(second, beta=0.65)


def test_a_phone_needs_no_sideways_scrolling(visit):
    page = visit(width=390, height=844).page
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") == 390


def test_the_page_outlives_a_restart_under_a_base_path(visit):
    port = free_port()
    with serving(port=port, base="lab/one") as address:
        visitor = visit(address + "/")
        visitor.type("k", "6")
        visitor.page.wait_for_url("**/*k=6*")
    visitor.slider("beta").fill("0.7")
    expect(visitor.page.locator(".live.stale").first).to_be_visible()
    with serving(port=port, base="lab/one"):
        visitor.settle()
        assert_classes(visitor, k=6, beta=0.7)


def test_back_and_forward_step_through_pages_and_restore_their_scenes(visit):
    visitor = visit("?beta=0.5")
    visitor.open("Inside")
    visitor.page.get_by_role("tab", name="Parameters").click()
    for value in ("1", "1.5"):
        visitor.type("beta", value)
    visitor.page.go_back()
    expect(visitor.box("beta")).to_have_value("0.5")
    visitor.settle()
    expect(visitor.page).to_have_url(re.compile(r"\d/\?.*beta=0.5"))
    visitor.page.go_forward()
    expect(visitor.box("beta")).to_have_value("1.5")
    expect(visitor.page.get_by_role("tab", selected=True)).to_have_text("Parameters")


def test_a_long_value_keeps_its_exponent_in_view(visit):
    box = visit("?alpha=5.55555555e-6").box("alpha")
    expect(box).to_have_value("5.556e-6")
    assert box.evaluate("box => box.scrollWidth <= box.clientWidth")

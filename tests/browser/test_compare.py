import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.test_explore import HEATMAP, MAPS, expected


def open_tab(visitor, name):
    visitor.page.get_by_role("tab", name=name).click()
    visitor.settle()


def panel_menu(visitor, index, action):
    visitor.page.get_by_role("button", name=re.compile("^Panel")).nth(index).click()
    visitor.page.get_by_role("button", name=action).click()
    visitor.page.keyboard.press("Escape")
    visitor.settle()


def test_the_scene_and_the_upload_carry_over_from_explore(visit):
    visitor = visit()
    visitor.upload("mine.png", np.random.default_rng(0).integers(0, 256, (90, 120, 3), np.uint8))
    visitor.type("k", "3")
    classes = visitor.top_classes()
    visitor.open("Compare")
    assert visitor.top_classes(1) == classes
    assert (visitor.query["photo"], visitor.query["k"]) == ("upload-1", "3")


def test_a_drag_moves_one_panel_and_a_link_restores_them_all(visit):
    visitor = visit("compare")
    panel_menu(visitor, 1, "Copy")
    visitor.press("Add panel")
    visitor.choose("Preset or method of panel D", "Group norm")
    name = visitor.page.get_by_role("textbox", name="Name of panel C")
    name.fill("<i>mine</i>")
    name.press("Enter")
    visitor.settle()
    start = [visitor.pixels(MAPS, index) for index in range(4)]
    visitor.click_at(visitor.slider("beta", 2), 0.3)
    now = [visitor.pixels(MAPS, index) for index in range(4)]
    assert [np.array_equal(*pair) for pair in zip(start, now, strict=True)] == [
        True,
        True,
        False,
        True,
    ]
    assert (
        len(set(visitor.page.locator(".st-key-panels .panel-maps .ticks").all_inner_texts())) == 1
    )
    restored = visit(visitor.page.url)
    expect(restored.page.get_by_role("textbox", name="Name of panel C")).to_have_value(
        "<i>mine</i>"
    )
    for index in range(4):
        assert np.array_equal(restored.pixels(MAPS, index), now[index])
        assert np.array_equal(restored.pixels(HEATMAP, index), visitor.pixels(HEATMAP, index))
    panel_menu(visitor, 0, "Remove")
    expect(visitor.page.get_by_role("textbox", name="Name of panel B")).to_have_value("<i>mine</i>")


def test_hover_zoom_and_sorting_are_shared(visit):
    visitor = visit("compare?by_change=1&zoom=4&cell=0,10,12")
    outputs, _ = expected()
    before, after = outputs["relu1b"], outputs["norm1"]
    most = int((after * before.norm() / after.norm() - before).square().sum((1, 2)).argmax())
    visitor.point_at(visitor.canvas(MAPS), 0.125, 0.25)
    visitor.settle()
    readouts = visitor.page.locator(".readout").all_inner_texts()
    (place,) = {text.split(":")[0] for text in readouts}
    assert [int(n) for n in re.findall(r"\d+", place)] == pytest.approx([most, 10, 12], abs=2)
    assert place.startswith(f"Channel {most},")


@pytest.mark.parametrize("path", ["", "compare"])
def test_the_inspector_works_a_cell_out_under_the_sliders(visit, path):
    visitor, last = visit(path), 1 if path else 0
    visitor.click_at(visitor.canvas(MAPS, last), 0.3, 0.2)
    inspector = visitor.page.get_by_role("region", name="Inspector")
    assert "cell" in visitor.query
    outputs, _ = expected(k=5)
    loudest = np.unravel_index(int(outputs["norm1"].argmax()), outputs["norm1"].shape)
    visitor.page.goto(
        visitor.page.url.split("?")[0] + "?inspect=1&cell=" + ",".join(map(str, loudest))
    )
    visitor.settle()
    visitor.type("k", "5", last)
    expect(inspector).to_contain_text("/ (5 + 0.0001 ×")
    *_, division, result = inspector.locator(".worked p").all_inner_texts()
    numerator, denominator = map(float, division.split("= ")[-1].replace(",", "").split(" / "))
    assert float(result[2:]) == pytest.approx(outputs["norm1"].max().item(), rel=1e-3)
    assert numerator / denominator == pytest.approx(float(result[2:]), rel=2e-3)
    visitor.press("Close")
    expect(inspector).to_have_count(0)


def test_a_sweeps_frame_or_point_applies_its_value(visit):
    visitor = visit("compare")
    open_tab(visitor, "Sweep")
    frames = visitor.page.locator(".filmstrip button")
    expect(frames).to_have_count(20)
    frames.last.click()
    expect(visitor.box("alpha", 1)).to_have_value("0.01")
    visitor.settle()
    visitor.click_at(visitor.page.locator(".scatterlayer .point").first, 0.5)
    expect(visitor.box("alpha", 1)).to_have_value("1e-7")


def test_a_link_on_the_first_screen_leads_to_the_tabs(visit):
    visitor = visit("compare")
    visitor.press("Difference, Sweep")
    expect(visitor.page.get_by_role("tab", name="Sweep")).to_be_in_viewport()


def test_plotly_loads_only_when_the_chart_of_the_difference_comes_near(visit):
    visitor = visit("compare")
    assert not any("Plotly" in address for address in visitor.requests)
    visitor.page.get_by_text("How far the difference carries").scroll_into_view_if_needed()
    expect(visitor.page.locator(".st-key-carry .scatterlayer .trace")).to_have_count(2)
    assert any("Plotly" in address for address in visitor.requests)
    visitor.type("k", "3", 1)
    expect(visitor.page.locator(".st-key-carry .scatterlayer .trace")).to_have_count(2)


def test_contrast_is_live_and_other_pages_own_up_to_it(visit):
    visitor = visit("compare")
    open_tab(visitor, "Contrast")
    start = visitor.pixels(MAPS)
    visitor.slider("Contrast").fill("0.3")
    expect(visitor.page.get_by_text("norm1 at 30%")).to_be_visible()
    visitor.settle()
    assert visitor.pixels(MAPS)[..., 1].mean() < start[..., 1].mean()
    visitor.page.get_by_role("link", name="Explore").click()
    visitor.press("The photo is edited")
    assert "contrast" not in visitor.query


def test_settings_are_entered_in_a_frameworks_terms_and_exported(visit):
    visitor = visit("compare", permissions=["clipboard-read"])
    open_tab(visitor, "Conventions")
    for name, text, outcome in (
        ("size", "4", "cannot write an even n"),
        ("size", "25", "depth_radius=12"),
    ):
        visitor.page.get_by_role("textbox", name=name, exact=True).fill(text)
        visitor.page.keyboard.press("Enter")
        expect(visitor.page.get_by_text(outcome)).to_be_visible()
    visitor.press("Copy the line for TensorFlow")
    copied = visitor.page.evaluate("navigator.clipboard.readText()")
    assert re.fullmatch(r"tf\.nn\.\w+\(x, depth_radius=12, .*\)", copied)
    visitor.press("Apply to panel B")
    expect(visitor.box("alpha", 1)).to_have_value("2e-5")
    open_tab(visitor, "Export")
    with visitor.page.expect_download() as download:
        visitor.page.get_by_role("button", name="Statistics").click()
    assert "alpha=2e-05 beta=0.75 k=2.0 n=25" in download.value.path().read_text()


def test_inspecting_another_panel_leaves_explores_settings_alone(visit):
    visitor = visit("compare")
    visitor.click_at(visitor.canvas(MAPS), 0.3, 0.2)
    expect(visitor.page.get_by_role("region", name="Inspector")).to_contain_text("A · LRN off")
    visitor.page.get_by_role("link", name="Explore").click()
    expect(visitor.page.locator(".inspector")).to_contain_text("B · As trained")


def test_batch_norm_without_statistics_gives_a_notice_in_each_tab(visit):
    visitor = visit("compare?lrn_after=relu1&norm=batch&tab=sweep")
    for tab in ("Contrast", "Difference"):
        visitor.page.get_by_role("tab", name=tab).click()
        panel = visitor.page.get_by_role("tabpanel", name=tab)
        visitor.settle()
        visitor.page.mouse.wheel(0, 2000)
        expect(panel.locator("[data-testid=stHtml] .notice")).to_contain_text("stored mean")

import pytest
from playwright.sync_api import expect

from nin_viz.analysis.evidence.results import of_small_networks
from tests.browser.test_explore import assert_classes


def beta_points(visitor, curve):
    curves = visitor.page.locator(".st-key-chart-evidence-beta .scatterlayer .trace")
    return curves.nth(curve).locator(".point")


@pytest.mark.parametrize("curve", [0, 1])
def test_a_click_on_a_point_opens_that_setting_in_explore(visit, curve):
    visitor = visit("evidence?model=alexnet-imagenet&n=9")
    visitor.click_at(beta_points(visitor, curve).first, 0.5)
    expect(visitor.canvas("Feature maps")).to_be_visible()
    visitor.settle()
    query = visitor.query
    assert (query.get("model"), query["beta"], query["n"]) == (None, "0.25", "5")
    assert query.get("keep_strength") == ("1" if curve else None)
    if not curve:
        assert_classes(visitor, beta=0.25)


def test_a_tap_opens_a_point_and_a_swipe_from_it_scrolls(visit):
    visitor = visit("evidence", width=390, height=700, has_touch=True)
    page, point = visitor.page, beta_points(visitor, 1).first
    point.scroll_into_view_if_needed()
    start = point.bounding_box()
    fingers = visitor.context.new_cdp_session(page)
    for kind, rise in (("Start", 0), ("Move", 30), ("Move", 60), ("End", 60)):
        finger = {"x": start["x"] + 4, "y": start["y"] + 4 - rise}
        fingers.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": [finger]})
    visitor.settle()
    assert point.bounding_box()["y"] < start["y"]
    point.tap(force=True)
    page.wait_for_url("**/?keep_strength=1*beta=0.25*")


def test_a_click_takes_the_point_under_it_and_not_the_one_last_hovered(visit):
    visitor = visit("evidence")
    points = beta_points(visitor, 0)
    visitor.point_at(points.last, 0.5)
    expect(visitor.page.locator(".hovertext")).to_be_visible()
    # Plotly follows the pointer only every 50 ms, so a quick click comes before its move is seen.
    box = points.first.bounding_box()
    mouse = visitor.context.new_cdp_session(visitor.page)
    for kind in ("mousePressed", "mouseReleased"):
        event = {"type": kind, "x": box["x"] + 4, "y": box["y"] + 4, "button": "left"}
        mouse.send("Input.dispatchMouseEvent", event)
    expect(visitor.box("beta")).to_have_value("0.25")


def test_every_tab_has_charts_and_the_seeds_are_those_of_the_results_file(visit):
    page = visit().page
    page.get_by_role("link", name="Evidence").click()
    for title, charts in {"Contrast": 3, "Shifts": 1, "Heads": 3, "Training with LRN": 3}.items():
        page.get_by_role("tab", name=title).click()
        expect(page.get_by_role("tabpanel", name=title).locator(".js-plotly-plot")).to_have_count(
            charts
        )
    page.get_by_role("tab", name="mlpconv").click()
    chart = page.get_by_role("tabpanel", name="mlpconv").locator(".js-plotly-plot").first
    expect(chart.locator(".point").first).to_be_visible()
    small = of_small_networks()
    seeds = small.of("linear", "test_error") + small.of("base", "test_error")
    assert chart.evaluate("chart => chart.data[0].y") == seeds


def test_each_page_keeps_its_own_tab_though_their_names_match(visit):
    visitor = visit("evidence?tab=contrast")
    open_tab = visitor.page.get_by_role("tab", selected=True)
    visitor.open("Compare")
    expect(open_tab).to_have_text("Difference")
    visitor.open("Evidence")
    expect(open_tab).to_have_text("Contrast")
    assert visitor.query["tab"] == "contrast"


def test_a_verdict_opens_its_tab(visit):
    visitor = visit("evidence")
    visitor.press("LRN steadies training")
    expect(visitor.page.get_by_role("tab", selected=True)).to_have_text("Training with LRN")

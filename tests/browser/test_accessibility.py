import pytest
from axe_playwright_python.sync_playwright import Axe

OURS = {"include": [[".live"], ["[data-testid=stHtml]"]]}
FOCUSED = "() => document.activeElement.ariaLabel || document.activeElement.innerText"


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize(
    "path",
    [
        "?inspect=1&all_channels=1&unknown=1",
        "compare?panels=3&C.norm=group&tab=sweep",
        "class-maps?pins=1",
        "inside",
        "evidence",
    ],
)
def test_axe_finds_nothing_serious_in_our_components(visit, path, scheme):
    report = Axe().run(visit(path, color_scheme=scheme).page, context=OURS).response
    serious = {
        (found["id"], node["html"][:120], node["failureSummary"][:200])
        for found in report["violations"]
        if found["impact"] in ("serious", "critical")
        for node in found["nodes"]
    }
    assert not serious
    assert "color-contrast" in {rule["id"] for rule in report["passes"]}  # it did look


def test_tab_reaches_every_control_and_the_keys_work_them(visit):
    visitor = visit()
    keyboard, reached = visitor.page.keyboard, []
    for _ in range(70):
        keyboard.press("Tab")
        reached.append(visitor.page.evaluate(FOCUSED))
    for name in ("alpha", "beta", "k", "n", "Exact alpha", "Feature maps", "Take the tour"):
        assert any(name in each for each in reached if len(each) < 200), name

    visitor.slider("n").focus()
    keyboard.press("ArrowRight")
    visitor.page.wait_for_url("**/*n=7*")
    visitor.canvas("Feature maps").focus()
    keyboard.press("ArrowRight")
    keyboard.press("Enter")
    visitor.page.wait_for_url("**/*inspect=1*")

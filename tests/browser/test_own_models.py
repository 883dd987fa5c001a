import pytest
import torch
from playwright.sync_api import expect
from torch import nn

import nin_viz
from tests.browser.driver import serving

TITLE = "<b>*mine*</b>"


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    torch.manual_seed(0)
    folder = tmp_path_factory.mktemp("models")
    layers = (
        nn.Conv2d(3, 12, 5, 2, 2),
        nn.ReLU(),
        nn.MaxPool2d(2),
        nn.Conv2d(12, 4, 3, padding=1),
        nn.AdaptiveAvgPool2d(1),
        nn.Flatten(),
    )
    network = nin_viz.import_model(
        nn.Sequential(*layers), title=TITLE, size=32, preset="rgb-1", labels="numbers"
    )
    nin_viz.save_model(network, folder / "mine")
    nin_viz.save_model(network, folder / "broken")
    (folder / "broken" / "weights.safetensors").write_bytes(b"cut")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NIN_VIZ_MODELS", str(folder))
        with serving() as address:
            yield address, network


def test_lrn_is_inserted_neutral_with_a_slider_that_bites(visit, own, photo):
    address, network = own
    visitor = visit(f"{address}/?model=mine&photo=macaw")
    start = visitor.top_classes()
    expect(visitor.slider("alpha")).to_have_count(0)
    visitor.choose("Insert one after", "1")
    visitor.page.get_by_text("Imported from").click()  # closes the list
    expect(visitor.page.get_by_text("After inserted LRN")).to_be_visible()
    assert visitor.top_classes() == start
    visitor.slider("alpha").click()  # waits until the closing list no longer covers it
    visitor.page.wait_for_url("**/*alpha=*")
    norm = nin_viz.LRN(alpha=float(visitor.query["alpha"]), k=1)
    run = network.with_lrn_after("1").run(photo, norm)
    assert 0.1 < run.activations["1+lrn"].norm() / run.activations["1"].norm() < 0.9


@pytest.mark.parametrize(
    "path",
    [
        "compare?tab=sweep",
        "compare?tab=difference",
        "class-maps?tab=hide-and-shift",
        "class-maps?tab=captum",
        "inside?tab=parameters",
        "inside?tab=layers",
    ],
)
def test_it_opens_in_every_page(visit, own, path):
    page = visit(f"{own[0]}/{path}&model=mine").page
    expect(page.get_by_role("combobox", name="Model")).to_have_value("mine")
    assert page.locator(".live .notice").count() == page.locator("b").count() == 0


def test_a_broken_folder_gives_a_notice_and_the_catalogue_shows_its_terms(visit, own):
    visitor = visit(f"{own[0]}/?model=broken")
    expect(visitor.page.get_by_text("cut short")).to_be_visible()
    visitor.press("More")
    expect(visitor.page.get_by_role("dialog")).to_contain_text("about 47 MB")
    expect(visitor.page.get_by_role("dialog")).to_contain_text("Licence: Apache 2.0")

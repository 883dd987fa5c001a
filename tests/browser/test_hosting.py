import shutil
import sys
from contextlib import ExitStack

import numpy as np
import pytest
from playwright.sync_api import expect

from nin_viz.locations import bundled
from tests.browser import nginx
from tests.browser.driver import free_port, running
from tests.browser.link import link_to
from tests.browser.test_explore import assert_classes

COMMAND = [sys.executable, "-c", "from nin_viz.cli import main; main()", "--no-browser"]


@pytest.mark.skipif(not nginx.find(), reason="needs nginx")
def test_two_replicas_under_a_sub_path_keep_each_visitor_and_take_over(visit, tmp_path):
    photos = tmp_path / "photos" / "week 1"
    photos.mkdir(parents=True)
    shutil.copy(bundled("assets") / "photos/koala.jpg", photos / "<b>é.jpg")
    (photos / "cut.jpg").write_bytes(b"\xff\xd8\xff")
    options = ["--base-path", "nin-viz", "--host", "lecture.example", "--photos", photos.parent]
    ports = free_port(), free_port()
    with ExitStack() as servers:
        replicas = {port: servers.enter_context(ExitStack()) for port in ports}
        for port, replica in replicas.items():
            command = [*COMMAND, "--port", str(port), *options]
            replica.enter_context(running(command, f"http://127.0.0.1:{port}/nin-viz"))
        address = servers.enter_context(nginx.balancing(ports, tmp_path))

        visitor = visit(f"{address}?photo=week 1/<b>é.jpg&k=6")
        assert_classes(visitor, photo="koala", k=6)
        visitor.upload("grey.png", np.full((90, 120, 3), 90, np.uint8))
        assert abs(np.median(visitor.pixels("Class heatmap")[..., 1]) - 90) < 45
        visitor.press("More")
        expect(visitor.page.get_by_role("button", name="Download").first).to_be_disabled()
        visitor.page.keyboard.press("Escape")
        visitor.choose("Photo", "Espresso")

        (mine,) = (c["value"] for c in visitor.context.cookies() if c["name"] == "nin_viz_visitor")
        visits = [line.split() for line in (tmp_path / "visits").read_text().splitlines()]
        (own,) = {line[1] for line in visits if line[0] == mine}
        replicas[int(own.split(":")[1])].close()
        visitor.slider("beta").fill("0.7")
        visitor.settle()
        assert_classes(visitor, photo="espresso", k=6, beta=0.7)

        notice = visit(f"{address}/?photo=week 1/cut.jpg").page.get_by_role("alert").first
        expect(notice).to_have_text(
            "“week 1/cut.jpg” is missing or is not a photo that can be read."
        )
        outside = visit(f"{address}/?photo={photos / 'cut.jpg'}").page.get_by_role("alert").first
        expect(outside).to_contain_text("was ignored")


def test_a_drag_on_a_slow_link_ends_right_and_a_dropped_one_keeps_the_upload(visit, address):
    with link_to(address) as link:
        link.delay = 0.05
        visitor = visit(link.address)
        visitor.point_at(visitor.slider("k"), 0.2)
        visitor.page.mouse.down()
        for step in range(20):
            visitor.point_at(visitor.slider("k"), 0.2 + step / 40)
        visitor.page.mouse.up()
        visitor.settle()
        assert_classes(visitor, k=float(visitor.box("k").input_value()))

        visitor.upload("grey.png", np.full((90, 120, 3), 90, np.uint8))
        before = visitor.pixels("Feature maps")
        link.drop()
        visitor.slider("beta").fill("0.3")
        expect(visitor.page.locator(".live.stale").first).to_be_visible()
        visitor.page.wait_for_url("**/*beta=0.3*")
        visitor.settle()
        assert visitor.query["photo"] == "upload-1"
        assert (visitor.pixels("Feature maps") != before).any()


def test_a_link_that_dies_without_closing_dims_the_picture_and_is_replaced(visit, address):
    with link_to(address) as link:
        visitor = visit(link.address)
        link.go_dead()
        visitor.slider("k").fill("6")
        expect(visitor.page.locator(".live.stale").first).to_be_visible()
        expect(visitor.page.locator(".live.stale, .live[aria-busy=true]")).to_have_count(0)
        assert_classes(visitor, k=6)

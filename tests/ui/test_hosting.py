import pytest
import streamlit as st
from click.testing import CliRunner
from streamlit import net_util

from nin_viz.cli import main
from nin_viz.ui.hosting import Hosting, may_download


def test_sharing_answers_to_the_machines_address_and_asks_no_outside_host(monkeypatch):
    monkeypatch.setattr(net_util, "get_internal_ip", lambda: "192.0.2.7")
    config = Hosting(share=True).config()
    assert (config["server.address"], config["browser.serverAddress"]) == ("0.0.0.0", "192.0.2.7")
    assert {"192.0.2.7", "localhost"} < set(config["server.allowedHosts"])
    assert Hosting().config()["server.address"] == "127.0.0.1"


def test_streamlits_variables_win_over_the_bundled_settings(monkeypatch):
    assert Hosting().config()["theme.baseFontSize"] == 14
    monkeypatch.setenv("STREAMLIT_THEME_BASE_FONT_SIZE", "18")
    assert "theme.baseFontSize" not in Hosting().config()


@pytest.mark.parametrize(
    ("address", "hosts", "private"),
    [
        ("127.0.0.1", ["localhost", "::1"], True),
        ("0.0.0.0", ["localhost"], False),
        (None, ["localhost"], False),
        ("127.0.0.1", ["localhost", "lecture.example"], False),
        ("127.0.0.1", [], False),
    ],
)
def test_only_a_private_server_downloads_unless_its_owner_allows_it(
    monkeypatch, address, hosts, private
):
    monkeypatch.setattr(
        st, "get_option", {"server.address": address, "server.allowedHosts": hosts}.get
    )
    assert may_download() == private
    monkeypatch.setenv("NIN_VIZ_ALLOW_DOWNLOADS", "1")
    assert may_download()


@pytest.mark.parametrize("host", ["https://lecture.example", "lecture.example:80"])
def test_a_host_that_could_never_match_is_refused(host):
    assert "the name alone" in CliRunner().invoke(main, ["--host", host]).output

"""Who can reach the server, and what they may then do."""

import os
import socket
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st
from streamlit import net_util
from streamlit.config_option import ConfigOption

from nin_viz.errors import InputError
from nin_viz.locations import DOWNLOADS_VARIABLE, bundled

_LOOPBACK = {"127.0.0.1", "localhost", "::1"}


@dataclass(frozen=True)
class Hosting:
    port: int | None = None
    share: bool = False
    hosts: Sequence[str] = ()
    base_path: str | None = None
    no_browser: bool = False

    def config(self) -> dict[str, Any]:
        """The settings that a checkout has beside `app.py`, with these choices over them."""
        text = (bundled(".streamlit") / "config.toml").read_text(encoding="utf-8")
        # What is passed here would win over Streamlit's own environment variables.
        config = {
            key: value
            for key, value in _dotted(tomllib.loads(text))
            if ConfigOption(key).env_var not in os.environ
        }
        hosts = list(self.hosts)
        if self.share:
            address = net_util.get_internal_ip()
            if address in _LOOPBACK or address is None:
                raise InputError("--share needs a network, and this machine is on none.")
            name = socket.gethostname().removesuffix(".local")
            hosts += address, name, f"{name}.local"
            # With an address to print, Streamlit asks no outside host for one.
            config |= {"server.address": "0.0.0.0", "browser.serverAddress": address}
        chosen = {
            "server.allowedHosts": hosts and [*sorted(_LOOPBACK), *hosts],
            "server.port": self.port,
            "server.baseUrlPath": self.base_path,
            "server.headless": self.no_browser,
        }
        return config | {key: value for key, value in chosen.items() if value}


def is_private() -> bool:
    """Behind a proxy, a shared server still listens on loopback, but answers to another name."""
    names = st.get_option("server.allowedHosts") or ["*"]
    return {st.get_option("server.address"), *names} <= _LOOPBACK


def may_download() -> bool:
    """On a shared server, a visitor must not fill the owner's disk."""
    return is_private() or os.environ.get(DOWNLOADS_VARIABLE) == "1"


def _dotted(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _dotted(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value

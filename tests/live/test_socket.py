import json
import struct
from functools import partial

import pytest
from starlette.applications import Starlette
from starlette.routing import WebSocketRoute
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect

from nin_viz.live.socket import LONGEST_MESSAGE, serve_stream
from nin_viz.live.visitors import VISITORS

ENDPOINT = partial(serve_stream, host_is_allowed=lambda host: host == "testserver")
CLIENT = TestClient(Starlette(routes=[WebSocketRoute("/", ENDPOINT)]))


def connect(token=None, **headers):
    token = token or VISITORS.arrive().token
    return CLIENT.websocket_connect("/", [token], headers={"origin": "http://testserver"} | headers)


def ask(socket, kind="maps", **scene):
    socket.send_json({"scene": scene, "views": [{"kind": kind}]})
    frame = socket.receive_bytes()
    (length,) = struct.unpack_from("<I", frame)
    return json.loads(frame[4 : 4 + length]), frame[4 + length :]


@pytest.mark.parametrize(
    "wrong",
    [
        {"token": "guessed"},
        {"origin": "http://elsewhere.invalid"},
        {"origin": "http://testserver:81"},
        {"origin": "null"},
        {"origin": "http://["},
        {"origin": "http://rebound.invalid", "host": "rebound.invalid"},
    ],
)
def test_strangers_are_refused(wrong):
    with pytest.raises(WebSocketDisconnect) as refusal, connect(**wrong):
        pass
    assert refusal.value.code == 1008


def test_a_drag_resends_only_what_changed():
    with connect() as socket:
        ask(socket, photo="koala")
        header, pictures = ask(
            socket, photo="koala", panels=[{}, {"norm": {"kind": "lrn", "k": 3}}]
        )
    assert len(header["fresh"]) == 2  # after and change, but not before or the palettes
    assert len(pictures) == sum(size for _, size in header["fresh"])


@pytest.mark.parametrize(
    "text", ["", "[]", '{"scene": {"layer": "x"}, "views": [{"kind": "maps"}]}']
)
def test_a_malformed_request_gets_an_error_and_the_stream_goes_on(text):
    with connect() as socket:
        socket.send_text(text or " ")
        assert socket.receive_json()["error"]
        assert "Feature maps" in ask(socket)[0]["views"][0]


def test_an_oversized_request_closes_the_stream():
    with connect() as socket:
        socket.send_text(" " * (LONGEST_MESSAGE + 1))
        assert socket.receive()["code"] == 1009

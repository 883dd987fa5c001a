"""A visitor without a browser, so that thirty fit beside the server. The benchmarks use it too."""

import json
import struct
from contextlib import asynccontextmanager

import httpx
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect


@asynccontextmanager
async def guest(address, query=""):
    """Opens Explore, through Streamlit's own protocol."""
    async with httpx.AsyncClient(base_url=address, trust_env=False, timeout=60) as http:
        await http.get("/_stcore/health")
        visitor = Guest(address, http, query)
        protocols = ["streamlit", http.cookies["_streamlit_xsrf"]]
        async with visitor.socket("_stcore/stream", protocols) as visitor.session:
            await visitor.rerun()
            yield visitor


class Guest:
    def __init__(self, address, http, query):
        self._address, self._http, self._query = address, http, query
        self.views = {}  # what the page asks each stream for

    def socket(self, path="live/socket", protocols=None):
        return connect(
            f"{self._address.replace('http', 'ws', 1)}/{path}",
            origin="/".join(self._address.split("/")[:3]),
            subprotocols=protocols or [self.token],
            additional_headers={"Cookie": "; ".join(map("=".join, self._http.cookies.items()))},
            proxy=None,
            max_size=None,
            open_timeout=60,
            ping_interval=None,
        )

    async def rerun(self, message=None):
        message = message or BackMsg()
        message.rerun_script.query_string = self._query
        await self.session.send(message.SerializeToString())
        self.views = {}
        while not (reply := await self._reply()).HasField("script_finished"):
            element = reply.delta.new_element
            assert not element.HasField("exception"), element.exception.message
            if reply.HasField("new_session"):
                self._session_id = reply.new_session.initialize.session_id
            elif element.HasField("file_uploader"):
                self._uploader = element.file_uploader.id
            elif element.HasField("bidi_component"):
                data = json.loads(element.bidi_component.json)
                if "token" in data:
                    self.token, self.scene = data["token"], data["scene"]
                elif "view" in data:
                    self.views.setdefault(data["stream"], []).append(data["view"])

    async def upload(self, name, content):
        asking = BackMsg(file_urls_request={"session_id": self._session_id, "file_names": [name]})
        await self.session.send(asking.SerializeToString())
        while not (reply := await self._reply()).HasField("file_urls_response"):
            pass
        urls = reply.file_urls_response.file_urls[0]
        proof = {"X-Xsrftoken": self._http.cookies["_streamlit_xsrf"]}
        sent = await self._http.put(urls.upload_url, files={name: (name, content)}, headers=proof)
        sent.raise_for_status()
        message = BackMsg()
        state = message.rerun_script.widget_states.widgets.add(id=self._uploader)
        state.file_uploader_state_value.uploaded_file_info.add(
            name=name, size=len(content), file_id=urls.file_id, file_urls=urls
        )
        await self.rerun(message)

    async def frame(self, socket, stream, held=False, **lrn):
        """The views' markup and the new pictures, with the sliders at `lrn`."""
        first, second = self.scene["panels"]
        panels = [first, second | {"norm": {"kind": "lrn", **lrn}}]
        request = {"scene": self.scene | {"panels": panels}, "views": self.views[stream]}
        await socket.send(json.dumps(request | {"held": self.scene if held else None}))
        data = await socket.recv()
        assert isinstance(data, bytes), data
        (length,) = struct.unpack_from("<I", data)
        header, pictures, start = json.loads(data[4 : 4 + length]), {}, 4 + length
        for name, size in header["fresh"]:
            pictures[name], start = data[start : start + size], start + size
        return "".join(header["views"]), pictures

    async def _reply(self):
        return ForwardMsg.FromString(await self.session.recv())

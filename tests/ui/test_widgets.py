import gc
import weakref

from nin_viz.live.visitors import Visitors
from nin_viz.locations import bundled
from nin_viz.scene import Scene
from nin_viz.ui import widgets


def test_a_download_that_streamlit_keeps_does_not_keep_the_upload(monkeypatch):
    visitor, kept = Visitors().arrive(), []
    name = visitor.add((bundled("assets") / "favicon.png").read_bytes(), "mine")
    monkeypatch.setattr(widgets.session, "visitor", lambda: visitor)
    monkeypatch.setattr(widgets.session, "scene", lambda: Scene(photo=name))
    monkeypatch.setattr(widgets.st, "download_button", lambda *args, **_: kept.append(args[1]))
    widgets.download("Name", "name.txt", lambda stage: stage.photo.name.encode())
    assert kept[0]() == b"mine"
    photo = weakref.ref(visitor.uploads[name].photo)
    visitor.uploads = {}
    gc.collect()
    assert photo() is None

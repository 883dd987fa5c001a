import gc
import weakref

import pytest

from nin_viz import LRN, InputError
from nin_viz.analysis.heatmaps import heatmap
from nin_viz.live.visitors import GRACE_SECONDS, MOST_UPLOADS, Visitors
from nin_viz.locations import bundled
from nin_viz.scene import Scene

FILE = (bundled("assets") / "favicon.png").read_bytes()


def test_one_visitor_cannot_name_anothers_upload():
    visitors = Visitors()
    scene = Scene(photo=visitors.arrive().add(FILE, "mine.png"))
    with pytest.raises(InputError, match="no longer here"):
        visitors.arrive().stage(scene)


def test_an_upload_and_its_runs_are_freed_after_the_grace_period():
    visitors = Visitors()
    visitor = visitors.arrive()
    stage = visitor.stage(Scene(photo=visitor.add(FILE, "a")).with_panel(1, norm=LRN(k=3)))
    heatmap(stage.run(), 0)
    traces = [weakref.ref(each) for each in (stage.photo, stage.run(), stage.as_trained)]
    del stage
    visitor.left_at = 100.0
    visitors.forget_departed(99 + GRACE_SECONDS)
    assert all(trace() for trace in traces)
    visitors.forget_departed(100 + GRACE_SECONDS)
    gc.collect()
    assert not any(trace() for trace in traces)
    assert visitors.find(visitor.token) is None


def test_reconnecting_cancels_the_expiry():
    visitors = Visitors()
    visitor = visitors.arrive()
    visitor.left_at = 0.0
    assert visitors.arrive(visitor.token) is visitor
    visitors.forget_departed(1e9)
    assert visitors.find(visitor.token) is visitor


def test_an_open_stream_puts_the_expiry_off():
    visitors = Visitors()
    visitor = visitors.arrive()
    visitor.left_at, visitor.sockets = 0.0, 1
    visitors.forget_departed(1000)
    visitor.sockets = 0
    visitors.forget_departed(1001)
    assert visitors.find(visitor.token) is visitor
    visitors.forget_departed(1000 + GRACE_SECONDS)
    assert visitors.find(visitor.token) is None


def test_only_the_newest_uploads_are_kept():
    visitor = Visitors().arrive()
    names = [visitor.add(FILE, "a") for _ in range(MOST_UPLOADS + 1)]
    assert list(visitor.uploads) == names[1:]


def test_a_full_server_takes_old_photos_from_whoever_has_most_and_then_refuses(monkeypatch):
    visitors = Visitors()
    modest, greedy, late, last = (visitors.arrive() for _ in range(4))
    modest.add(FILE, "a")
    monkeypatch.setattr("nin_viz.live.visitors.MOST_BYTES", 4 * modest.size)
    for _ in range(5):
        greedy.add(FILE, "a")
    late.add(FILE, "a")
    held = [list(each.uploads) for each in (modest, greedy, late)]
    assert held == [["upload-1"], ["upload-4", "upload-5"], ["upload-1"]]
    last.add(FILE, "a")
    with pytest.raises(InputError, match="no room"):
        late.add(FILE, "a")
    assert [len(each.uploads) for each in (modest, greedy, late, last)] == [1, 1, 1, 1]


def test_the_run_that_a_drag_began_with_outlasts_the_churn_of_other_drags():
    visitor, start = Visitors().arrive(), Scene().with_panel(1, norm=LRN(k=2.5))
    held = visitor.stage(start, start).still.run()
    for step in range(100):
        visitor.stage(start.with_panel(1, norm=LRN(k=3 + step / 2))).run()
    assert visitor.stage(start).run() is held

import json

from nin_viz.analysis.runs import RunCache
from nin_viz.live.stream import Request, Stream
from nin_viz.live.visitors import Visitors
from nin_viz.models.run import Run


def test_a_frame_computes_each_layer_once_even_if_others_evict_its_run(monkeypatch):
    computed, compute = [], Run._compute

    def counted(run, index, maps):
        computed.append((run.settings, index))
        return compute(run, index, maps)

    monkeypatch.setattr(Run, "_compute", counted)
    cache = RunCache()
    look_up = cache.run

    def evicting(*wanted, **options):
        cache._passing.clear()
        return look_up(*wanted, **options)

    monkeypatch.setattr(cache, "run", evicting)
    monkeypatch.setattr("nin_viz.analysis.stage.RUNS", cache)
    scene = {"panels": [{}, {"norm": {"kind": "lrn", "k": 3}}]}
    request = {"scene": scene, "held": {}, "views": [{"kind": "heatmap"}, {"kind": "classes"}]}
    Stream(Visitors().arrive()).frame(Request.model_validate_json(json.dumps(request)))
    assert len({settings for settings, _ in computed}) == 2
    assert len(computed) == len(set(computed))

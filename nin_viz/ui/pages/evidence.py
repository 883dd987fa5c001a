"""Evidence: each claim of the two papers, measured on many photos."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial

import plotly.graph_objects as go
import streamlit as st
from markupsafe import Markup

from nin_viz.analysis.evidence import published, results
from nin_viz.models.catalogue import cards
from nin_viz.norms.kinds import as_fields
from nin_viz.render import evidence_charts as charts
from nin_viz.render import findings
from nin_viz.render.markup import tag
from nin_viz.ui import live, session
from nin_viz.ui.widgets import chart, choice_of, lazy_tabs, note, tab_name

_LRN = {"base": "no LRN", "lrn": "LRN"}
_BLOCKS = {"linear": "linear", "base": "mlpconv"}
_HEADS = {"dense": "dense", "dense-dropout": "dense with dropout", "base": "global average"}


@dataclass(frozen=True)
class _Topic:
    claims: dict[str, findings.Finding]
    paper: str
    method: str
    figures: Callable[[], Sequence[go.Figure]] | None = None


def show() -> None:
    topics = _topics()
    verdicts = (
        _verdict_card(claim, finding.verdict, title)
        for title, topic in topics.items()
        for claim, finding in topic.claims.items()
    )
    with st.container(key="evidence", gap="xsmall"):
        label = "The claims, and what came out"
        live.controls("verdicts", tag("ul.verdicts", verdicts, aria_label=label))
        lazy_tabs({title: partial(_show_topic, title, topic) for title, topic in topics.items()})


def _verdict_card(claim: str, verdict: str, tab: str) -> Markup:
    mark = tag("span", findings.MARKS[verdict], aria_hidden="true")
    content = tag("span", claim), tag("strong", mark, " ", verdict)
    return tag("li", tag("button", content, data_set={"tab": tab_name(tab)}))


def _show_topic(title: str, topic: _Topic) -> None:
    said = (tag("p", text) for finding in topic.claims.values() for text in finding.sentences)
    st.html(
        tag(
            "div.finding",
            tag("section", tag("h3", "What came out"), said),
            tag("section", tag("h3", "What the papers say"), tag("p", topic.paper)),
        )
    )
    if topic.figures:
        with st.container(key="evidence-charts"):
            for place, figure in enumerate(topic.figures()):
                chart(figure, f"{title}-{place}")
    else:
        _settings_charts()
    note(topic.method)


def _settings_charts() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        titles = {name: results.of_network(name).title for name in results.NETWORKS}
        name = choice_of("Network", titles)
        note("Click a point to open that setting in Explore. The dotted line is as trained.")
    with st.container(key="evidence-charts"):
        for parameter in results.of_network(name).trained:
            opened = partial(_open_in_explore, name, parameter)
            chart(_settings_chart(name, parameter), f"evidence-{parameter}", opened)


@cache
def _settings_chart(name: str, parameter: str) -> go.Figure:
    return charts.settings(results.of_network(name), parameter)


def _open_in_explore(name: str, parameter: str, point: int, curve: int) -> None:
    net, keep = results.of_network(name), curve == 1
    value = list(charts.setting_points(net, parameter, keep))[point]
    norm = as_fields(cards()[name].norm_layers[net.layer].trained) | {parameter: value}
    scene = session.scene().changed(model=name, lrn_after=(), tab="")
    fresh = {"only": None, "name": "", "preset": None}
    session.show(scene.with_panel(scene.active, norm=norm, keep_strength=keep, **fresh))
    session.go_to("explore")


@cache
def _topics() -> dict[str, _Topic]:
    nets = nin, alexnet = [results.of_network(name) for name in results.NETWORKS]
    small = results.of_small_networks()
    photos = (
        f"Measured on {nin.as_trained.total:,} of ImageNet's validation photos. "
        "Bars are 95% intervals."
    )
    size, counts = small.size, {name: each.parameters for name, each in small.variants.items()}
    runs = (
        f"Small NINs ({size.width} channels where the paper has 192), trained for {size.epochs} "
        f"epochs on {size.images:,} CIFAR-10 images with three seeds each, and tested on "
        f"{small.test_images:,}. The published networks are larger and saw 50,000, so compare "
        "differences, not heights. ±\xa0is a 95% interval; bars span the seeds. All runs use batch "
        "normalization, which neither paper had, and which may do part of the same job."
    )

    def test_error(titles: dict[str, str], theirs: dict[str, float]) -> go.Figure:
        return charts.by_seed(
            small, titles, "test_error", "test error", [theirs[n] for n in titles]
        )

    def learning(titles: dict[str, str]) -> list[go.Figure]:
        return [charts.learning(small, titles, part) for part in ("held_out_errors", "losses")]

    def heads() -> list[go.Figure]:
        errors = test_error(_HEADS, published.HEAD_ERRORS)
        if findings.learns_by_heart(small, _HEADS):  # a chart of the gaps would repeat `errors`
            return [errors, *learning(_HEADS)]
        gaps = charts.by_seed(small, _HEADS, "gap", "test error − training error")
        return [gaps, errors, charts.learning(small, _HEADS, "losses")]

    return {
        "LRN settings": _Topic(
            {"A network depends on its LRN settings": findings.settings(nets)},
            published.SETTINGS,
            f"{photos} This shows sensitivity, not which setting would have trained best.",
        ),
        "Contrast": _Topic(
            {"LRN makes features depend less on contrast": findings.contrast(nets)},
            published.CONTRAST,
            f"{photos} Maps move by their distance from those at full contrast, as a share of "
            "their length. Above full contrast, pixels clip.",
            cache(lambda: [charts.contrast_accuracy(nets), *map(charts.contrast_features, nets)]),
        ),
        "Shifts": _Topic(
            {"NIN tolerates shifts better than AlexNet": findings.shifts(nin, alexnet)},
            published.SHIFTS,
            f"{photos} The two networks differ in more than their heads, and a less accurate one "
            "changes its mind more easily, so this does not isolate the head.",
            cache(lambda: [charts.shifts(nets)]),
        ),
        "Training with LRN": _Topic(
            {
                "LRN helps a network generalise": findings.generalisation(small),
                "LRN steadies training": findings.steadiness(small),
            },
            published.LRN,
            f"{runs} LRN has the paper's settings, on activations large enough for it to bite.",
            cache(lambda: [test_error(_LRN, published.LRN_ERRORS), *learning(_LRN)]),
        ),
        "mlpconv": _Topic(
            {"mlpconv beats a linear filter": findings.mlpconv(small)},
            published.MLPCONV,
            f"{runs} The linear network has {counts['linear']:,} parameters, and the mlpconv one "
            f"{counts['base']:,}.",
            cache(lambda: [test_error(_BLOCKS, published.BLOCK_ERRORS), *learning(_BLOCKS)]),
        ),
        "Heads": _Topic(
            {"Global averaging overfits less than a dense head": findings.heads(small)},
            published.HEADS,
            f"{runs} As in the paper, the dense layer reads the ten last maps, which makes them "
            "a hidden layer, with batch normalization too.",
            cache(heads),
        ),
    }

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nin_viz import LRN, LocalContrastNorm, WithinChannelLRN
from nin_viz.links import from_query, to_query
from nin_viz.models.card import Card
from nin_viz.norms.kinds import KINDS
from nin_viz.scene import Panel, Scene

NORMS = st.builds(
    LRN, st.floats(0, 10), st.floats(0, 2), st.floats(0.001, 100), st.sampled_from([1, 5, 99])
) | st.sampled_from(
    [LocalContrastNorm(across_channels=False), *(kind.build() for kind in KINDS.values())]
)
PANELS = st.builds(
    Panel,
    norm=st.none() | NORMS,
    keep_strength=st.booleans(),
    name=st.text(max_size=9),
    only=st.sampled_from([None, "norm2"]),
    preset=st.sampled_from([None, "zfnet"]),
)
SCENES = st.builds(
    Scene,
    model=st.sampled_from(["nin-imagenet", "alexnet-imagenet"]),
    photo=st.sampled_from(["koala", "upload-3"]),
    layer=st.sampled_from([None, "norm2", "conv3"]),
    channel=st.none() | st.integers(0, 95),
    all_channels=st.booleans(),
    by_change=st.booleans(),
    contrast=st.floats(0, 2),
    cell=st.sampled_from([None, (3, 4, 5)]),
    inspect=st.booleans(),
    patch=st.sampled_from([None, (0.25, 1.0)]),
    pins=st.lists(st.integers(0, 999), max_size=3).map(tuple),
    methods=st.sampled_from([(), ("occlusion",)]),
    search=st.text(max_size=5),
    class_page=st.integers(0, 9),
    block=st.integers(0, 3),
    unit=st.none() | st.integers(0, 9),
    difference=st.sampled_from([(0, 1), (1, 0)]),
    maps_scale=st.none() | st.floats(1e-9, 1e9),
    target=st.none() | st.integers(0, 999),
    opacity=st.floats(0, 1),
    panels=st.lists(PANELS, min_size=2, max_size=4).map(tuple),
    active=st.integers(0, 1),
)


@given(SCENES)
def test_a_link_restores_its_scene(scene):
    assert from_query(to_query(scene)) == (scene, [])


def test_a_link_keeps_the_inspector_on_a_third_panel():
    scene = Scene(panels=(Panel(),) * 3, inspect=True, inspected=2)
    assert from_query(to_query(scene)) == (scene, [])


def test_a_link_names_lrn_where_the_network_was_trained_with_another_kind(monkeypatch):
    fields = Scene().card.model_dump(by_alias=True)
    for layer in fields["layers"]:
        if layer["kind"] == "normalize":
            layer["trained"] = WithinChannelLRN()
    monkeypatch.setattr(Scene, "card", Card.model_validate(fields))
    scene = Scene().with_panel(1, norm=LRN(k=6))
    assert to_query(scene)["norm"] == "lrn"
    assert from_query(to_query(scene)) == (scene, [])


def test_links_read_plainly():
    assert to_query(Scene()) == {}
    scene = Scene(target=7).with_panel(1, norm=LRN(alpha=0.001))
    assert to_query(scene) == {"class": "7", "alpha": "0.001", "beta": "0.75", "k": "2", "n": "5"}


@pytest.mark.parametrize(
    ("key", "text", "cause"),
    [
        ("n", "4", "odd"),
        ("alpha", "nan", "alpha must be a number from 0 to 1,000,000"),
        ("k", "1e9", "k must be"),
        ("model", "../../x", "The models are"),
        ("photo", "gone", "The photos are"),
        ("layer", "fc6", "NIN has no such layer"),
        ("class", "1000", "0 to 999"),
        ("panels", "9", "2 to 4"),
        ("colour", "red", "no setting"),
    ],
)
def test_a_bad_part_is_named_and_the_rest_is_kept(key, text, cause):
    scene, (problem,) = from_query({key: text, "beta": "1"})
    assert scene == Scene().with_panel(1, norm=LRN(beta=1))
    assert f"{key}={text}" in problem
    assert cause in problem


@given(SCENES, st.data())
def test_any_edit_gives_a_valid_scene(scene, data):
    query = to_query(scene)
    key = data.draw(st.sampled_from([*query, *Scene.model_fields, "norm", "A.n"]))
    found, _ = from_query(query | {key: data.draw(st.text(max_size=6) | st.floats().map(str))})
    assert Scene.model_validate_json(found.model_dump_json()) == found


def test_a_new_photo_forgets_the_class_but_keeps_the_settings():
    scene = Scene(target=3, layer="norm2").with_panel(1, norm=LRN(k=6))
    assert scene.changed(photo="koala") == Scene(photo="koala", layer="norm2", panels=scene.panels)


def test_removing_a_panel_keeps_the_others_chosen():
    a, b, c, d = (Panel(name=name) for name in "abcd")
    scene = Scene(panels=(a, b, c, d), active=2, difference=(3, 2))
    assert scene.without_panel(0) == Scene(panels=(b, c, d), active=1, difference=(2, 1))
    assert scene.without_panel(3) == Scene(panels=(a, b, c), active=2)


def test_a_panels_one_layer_is_kept_in_any_network_that_has_it():
    scene = Scene().with_panel(1, norm=LRN(k=6), only="norm2")
    assert scene.changed(model="alexnet-imagenet").panels == scene.panels
    inserted = Scene(lrn_after=("relu3",)).with_panel(1, only="relu3+lrn")
    assert inserted.changed(model="alexnet-imagenet").panels[1].only is None


def test_no_class_or_block_number_outlives_its_network():
    scene = Scene(pins=(388,), target=388, rival=90, block=3).changed(model="alexnet-imagenet")
    assert scene == Scene(model="alexnet-imagenet")

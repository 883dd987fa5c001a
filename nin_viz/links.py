"""A scene as a link's query, and back. Defaults are left out."""

from collections.abc import Mapping
from typing import Any

from nin_viz.errors import InputError
from nin_viz.images.edits import Edits
from nin_viz.models.card import Card
from nin_viz.norms.kinds import KINDS, as_fields, parameter_values
from nin_viz.scene import PANEL_LETTERS, Panel, Scene

_AS_TRAINED = "trained"
_RENAMED = {"target": "class"}
# In the order in which to apply them: a field may only be valid given those before it.
_ORDER = sorted(Scene.model_fields, key=Edits.model_fields.__contains__)
_FIELDS = {_RENAMED.get(name, name): name for name in _ORDER}
_PARAMETERS = dict.fromkeys(each.name for kind in KINDS.values() for each in kind.parameters)
_PANEL_KEYS = (*Panel.model_fields, *_PARAMETERS)
_LONGEST_QUOTE = 40
_MOST_PROBLEMS = 5


def to_query(scene: Scene) -> dict[str, str]:
    default = Scene()
    query = {
        key: _text(getattr(scene, name))
        for key, name in _FIELDS.items()
        if name != "panels" and getattr(scene, name) != getattr(default, name)
    }
    if len(scene.panels) != len(default.panels):
        query["panels"] = str(len(scene.panels))
    plain = _with_panel_count(default, str(len(scene.panels))).panels
    for prefix, panel, unset in zip(_prefixes(scene), scene.panels, plain, strict=True):
        changes = _panel_changes(panel, unset, scene.card)
        query |= {prefix + key: _text(value) for key, value in changes.items()}
    return query


def from_query(query: Mapping[str, str]) -> tuple[Scene, list[str]]:
    """As much of the scene as is valid, and a sentence on each part that is not."""
    scene = Scene()
    unread = dict(query)
    problems = []

    def read(key: str, field: str, panel: int | None = None) -> None:
        nonlocal scene
        if (text := unread.pop(key, None)) is None:
            return
        try:
            scene = _apply(
                scene, field, text if field in ("name", "search") else text.strip(), panel
            )
        except InputError as error:
            problems.append(f"{_quoted(key, text)} was ignored. {_shortened(str(error), 200)}")

    for key, field in _FIELDS.items():
        read(key, field)
    for index, prefix in enumerate(_prefixes(scene)):
        for field in _PANEL_KEYS:
            read(prefix + field, field, index)
    problems += [f"{_quoted(*pair)} was ignored: it is no setting." for pair in unread.items()]
    return scene, problems[:_MOST_PROBLEMS]


def _prefixes(scene: Scene) -> list[str]:
    """The active panel's settings need no prefix, so that most links read plainly."""
    return ["" if i == scene.active else f"{PANEL_LETTERS[i]}." for i in range(len(scene.panels))]


def _panel_changes(panel: Panel, unset: Panel, card: Card) -> dict[str, Any]:
    changes = {name: value for name, value in panel if value != getattr(unset, name)}
    if "norm" not in changes:
        return changes
    if panel.norm is None:
        return changes | {"norm": _AS_TRAINED}
    del changes["norm"]
    # Without a kind, the parameters are read into whatever the panel starts with.
    start = Panel(norm=unset.norm, only=panel.only).shown_norm(card)
    kind = {} if panel.norm.kind == start.kind == "lrn" else {"norm": panel.norm.kind}
    return changes | kind | parameter_values(panel.norm)


def _apply(scene: Scene, field: str, text: str, panel: int | None) -> Scene:
    if panel is None:
        if field == "panels":
            return _with_panel_count(scene, text)
        several = "tuple[" in str(Scene.model_fields[field].annotation)
        return scene.changed(**{field: list(filter(None, text.split(","))) if several else text})
    if field == "norm":
        if text != _AS_TRAINED and text not in KINDS:
            raise InputError(f"The choices are {', '.join((_AS_TRAINED, *KINDS))}.")
        return scene.with_panel(panel, norm=KINDS[text].build() if text in KINDS else None)
    if field not in _PARAMETERS:
        return scene.with_panel(panel, **{field: text})
    norm = scene.panels[panel].shown_norm(scene.card)
    kind = KINDS[norm.kind]
    parameter = next((each for each in kind.parameters if each.name == field), None)
    if parameter is None:
        raise InputError(f"{kind.title} has no {field}.")
    try:
        return scene.with_panel(panel, norm=as_fields(norm) | {field: text})
    except InputError:
        raise InputError(parameter.rule) from None


def _with_panel_count(scene: Scene, text: str) -> Scene:
    if text not in map(str, range(2, len(PANEL_LETTERS) + 1)):
        raise InputError(f"There can be 2 to {len(PANEL_LETTERS)} panels.")
    return scene.changed(panels=scene.panels + (Panel(),) * (int(text) - len(scene.panels)))


def _text(value: object) -> str:
    if isinstance(value, tuple):
        return ",".join(map(_text, value))
    if isinstance(value, bool):
        return str(int(value))
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _quoted(key: str, text: str) -> str:
    return f"“{_shortened(f'{key}={text}', _LONGEST_QUOTE)}”"


def _shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length] + "…"

"""The controls at the top of one of Compare's panels."""

import streamlit as st

from nin_viz.norms.kinds import KINDS
from nin_viz.norms.presets import PRESETS
from nin_viz.norms.standardizing import Standardizing
from nin_viz.scene import LONGEST_NAME, PANEL_LETTERS, Panel
from nin_viz.ui import map_tools, session
from nin_viz.ui.widgets import bound

_ALL_LAYERS = "All layers"


def panel_header(index: int) -> None:
    scene = session.scene()
    panel, letter = scene.panels[index], PANEL_LETTERS[index]
    with st.container(horizontal=True, wrap=False, vertical_alignment="center", gap="xsmall"):
        st.markdown(f"**{letter}**", width=14)
        st.text_input(
            f"Name of panel {letter}",
            max_chars=LONGEST_NAME,
            placeholder="Name this panel",
            label_visibility="collapsed",
            **bound(f"name-{index}", panel.name, lambda name: _change(index, name=name.strip())),
        )
        with st.popover("Panel", key=f"menu-{index}-of-{len(scene.panels)}"):
            st.button(
                "Copy",
                key=f"copy-{index}",
                disabled=is_full(),
                on_click=add_panel,
                args=(panel,),
                width="stretch",
            )
            st.button(
                "Remove",
                key=f"remove-{index}",
                disabled=len(scene.panels) <= 2,
                on_click=lambda: session.show(session.scene().without_panel(index)),
                width="stretch",
            )
            st.button(
                "Fit the scale to it",
                key=f"fit-{index}",
                on_click=map_tools.refit,
                args=(index,),
                width="stretch",
            )
            st.button(
                "Use it on the other pages",
                key=f"use-{index}",
                disabled=index == scene.active,
                on_click=session.change,
                kwargs={"active": index},
                width="stretch",
            )
    with st.container(horizontal=True, wrap=False, gap="xxsmall"):
        _recipe_picker(index)
        st.selectbox(
            f"Layers of panel {letter}",
            (_ALL_LAYERS, *scene.card.norm_layers),
            label_visibility="collapsed",
            width=112,
            **bound(
                f"only-{index}",
                panel.only or _ALL_LAYERS,
                lambda name: _change(index, only=None if name == _ALL_LAYERS else name),
            ),
        )


def is_full() -> bool:
    return len(session.scene().panels) == len(PANEL_LETTERS)


def add_panel(panel: Panel) -> None:
    if not is_full():
        session.change(panels=(*session.scene().panels, panel))


def _recipe_picker(index: int) -> None:
    """LRN's presets, then its relatives."""
    panel = session.scene().panels[index]
    titles = {name: preset.title for name, preset in PRESETS.items()}
    titles |= {name: kind.title for name, kind in KINDS.items()} | {"lrn": "LRN, your own settings"}

    def apply(name: str) -> None:
        if name in PRESETS:
            _, norm, keep_strength = PRESETS[name]
            _change(index, norm=norm, keep_strength=keep_strength, preset=name)
        else:
            # Otherwise its maps would look blank beside LRN's.
            on_its_own_scale = issubclass(KINDS[name].build, Standardizing)
            _change(index, norm=KINDS[name].build(), preset=None, keep_strength=on_its_own_scale)

    card = session.scene().card
    current = panel.matching_preset or panel.shown_norm(card).kind
    if current != "batch" and not all(layer.mean for layer in card.norm_layers.values()):
        del titles["batch"]  # it needs the statistics that only our own LRN layers carry
    st.selectbox(
        f"Preset or method of panel {PANEL_LETTERS[index]}",
        list(titles),
        format_func=titles.__getitem__,
        label_visibility="collapsed",
        **bound(f"recipe-{index}", current, apply),
    )


def _change(index: int, **changes: object) -> None:
    session.show(session.scene().with_panel(index, **changes))

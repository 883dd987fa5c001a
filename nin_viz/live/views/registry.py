"""The views that a page can ask for."""

from typing import Annotated

from pydantic import Field

from nin_viz.live.views.class_focus import ClassFocus
from nin_viz.live.views.class_grid import ClassGrid
from nin_viz.live.views.classes import TopClasses
from nin_viz.live.views.diagram import Diagram
from nin_viz.live.views.effects import ContrastResponse, Effects, Gains, Pooling
from nin_viz.live.views.heatmap import ClassHeatmap
from nin_viz.live.views.hover import Hover
from nin_viz.live.views.inspector import Inspector
from nin_viz.live.views.maps import FeatureMaps
from nin_viz.live.views.mlpconv import OpenBlock
from nin_viz.live.views.panels import HeatDifference, MapsDifference, PanelMaps
from nin_viz.live.views.photo import EditedPhoto
from nin_viz.live.views.rivals import WhyNot, Winners

AnyView = Annotated[
    ClassFocus
    | ClassGrid
    | ClassHeatmap
    | ContrastResponse
    | Diagram
    | EditedPhoto
    | Effects
    | FeatureMaps
    | Gains
    | HeatDifference
    | Hover
    | Inspector
    | MapsDifference
    | OpenBlock
    | PanelMaps
    | Pooling
    | TopClasses
    | WhyNot
    | Winners,
    Field(discriminator="kind"),
]

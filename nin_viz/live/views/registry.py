"""The views that a page can ask for."""

from typing import Annotated

from pydantic import Field

from nin_viz.live.views import classes, effects, heatmap, hover, inspector, maps, panels, photo

AnyView = Annotated[
    classes.TopClasses
    | effects.ContrastResponse
    | effects.Effects
    | effects.Gains
    | effects.Pooling
    | heatmap.ClassHeatmap
    | hover.Hover
    | inspector.Inspector
    | maps.FeatureMaps
    | panels.HeatDifference
    | panels.MapsDifference
    | panels.PanelMaps
    | photo.EditedPhoto,
    Field(discriminator="kind"),
]

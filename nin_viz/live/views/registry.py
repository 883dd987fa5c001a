"""The views that a page can ask for."""

from typing import Annotated

from pydantic import Field

from nin_viz.live.views.classes import TopClasses
from nin_viz.live.views.gains import Gains
from nin_viz.live.views.heatmap import ClassHeatmap
from nin_viz.live.views.hover import Hover
from nin_viz.live.views.maps import FeatureMaps

AnyView = Annotated[
    ClassHeatmap | FeatureMaps | Gains | Hover | TopClasses, Field(discriminator="kind")
]

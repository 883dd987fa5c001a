"""What Matplotlib figures share: colour bars, and saving."""

import io
import warnings

from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.figure import Figure

from nin_viz.render.colours import ABOVE, Scale


def draw_colour_bar(figure: Figure, axes: Axes, scale: Scale, title: str) -> None:
    colours = scale.palette.rgba / 255
    palette = ListedColormap(colours[1:ABOVE]).with_extremes(under=colours[0], over=colours[ABOVE])
    figure.colorbar(
        ScalarMappable(Normalize(scale.start, scale.end), palette),
        axes,
        extend="both" if scale.palette.signed else "max",
        label=title,
    )


def heat_units(exact: bool) -> str:
    return "class map − mean of classes" if exact else "Grad-CAM (estimate)"


def png_bytes(figure: Figure) -> bytes:
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the font has no Chinese, Japanese or Korean
        figure.savefig(buffer, format="png", pil_kwargs={"compress_level": 2})
    return buffer.getvalue()

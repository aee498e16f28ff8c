"""A plot as a part of the page: in the page's type, and with each point a link to its units."""

import io
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from markupsafe import Markup

# A plot is laid out for Times, whose digits are half an em wide. The page's font is scaled to match.
_STYLE = """<style>
.plot text { font-family: system-ui, sans-serif !important; font-size-adjust: ch-width 0.5; }
.plot a circle { fill: transparent; }
.plot a:hover circle, .plot a:focus-visible circle { stroke: #1c2024; stroke-width: 0.7; }
</style>"""
_POINT = Markup('<a href="{}"><title>{}</title><circle cx="{:.2f}" cy="{:.2f}" r="{:.2f}"/></a>')
_LEAST_RADIUS, _MOST_RADIUS = 2, 8  # in points


class Point(NamedTuple):
    axes: Any
    x: float
    y: float
    link: str
    title: str


def as_svg(figure: Any, points: Sequence[Point]) -> str:
    """The figure must have been laid out, as saving it does."""
    file = io.StringIO()
    figure.set_layout_engine("none")
    figure.savefig(file, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    drawn = file.getvalue().partition("<svg")[2].rpartition("</svg>")[0]
    places = [_place(figure, point) for point in points]
    links = []
    for index, (point, place) in enumerate(zip(points, places, strict=True)):
        # A point is as easy to hit as it can be without covering its neighbour.
        gaps = (math.dist(place, other) / 2 for at, other in enumerate(places) if at != index)
        radius = max(_LEAST_RADIUS, min([_MOST_RADIUS, *gaps]))
        links.append(_POINT.format(point.link, point.title, *place, radius))
    return f'<svg class="plot"{drawn}{_STYLE}{"".join(links)}</svg>'


def _place(figure: Any, point: Point) -> tuple[float, float]:
    """In the SVG's own units, which are points from the top left."""
    x, y = (point.axes.transData - figure.dpi_scale_trans).transform((point.x, point.y))
    return 72 * x, 72 * (figure.get_figheight() - y)

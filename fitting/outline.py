"""Draw the site's map from Natural Earth's land at 1:110 million, which is in the public domain.

    python -m fitting.outline ne_110m_land.shp

It has coasts and no borders, so it takes no side on any.
"""

import sys
from itertools import pairwise
from pathlib import Path

import numpy as np
import shapefile

from chronicle.pipeline import site
from chronicle.pipeline.site.charts import WORLD, projected

STEPS = 5
"""To a degree."""


def ring_path(points: list[tuple[float, float]]) -> str:
    places = np.array([projected(lat, lon) for lon, lat in points])
    if places[:, 1].min() > WORLD.height:
        return ""
    steps = np.diff(np.round(places * STEPS).astype(int), axis=0, prepend=0)
    first, *rest = (f"{x} {y}" for x, y in steps.tolist() if x or y)
    return f"M{first}l{' '.join(rest)}z".replace(" -", "-") if len(rest) > 2 else ""


def main(source: str) -> None:
    shapes = shapefile.Reader(source).shapes()
    path = "".join(ring_path(e.points[a:b]) for e in shapes for a, b in pairwise([*e.parts, len(e.points)]))
    # A grey that lets the page through suits both the light theme and the dark one.
    (Path(site.__file__).parent / "static/world.svg").write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WORLD.width * STEPS} {WORLD.height * STEPS}">'
        f'<title>Made with Natural Earth</title><path fill="#948a78" fill-opacity=".3" d="{path}"/></svg>\n'
    )


if __name__ == "__main__":
    main(sys.argv[1])

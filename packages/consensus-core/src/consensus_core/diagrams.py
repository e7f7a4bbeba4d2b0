"""Draws Mermaid diagrams, for the page and for reports. It needs `consensus-core[diagrams]`."""

import base64
import re
from functools import lru_cache

# A layout can take far longer than its source is long.
_LONGEST = 5_000


@lru_cache(maxsize=64)
def image(source: str) -> str | None:
    """Draw a diagram as an `img` in which nothing can run or be fetched; or None if we cannot."""
    try:
        import mmdr  # noqa: PLC0415 (slow to load, and seldom needed)

        svg: str = mmdr.render(source).svg() if len(source) <= _LONGEST else ""
    except Exception:  # noqa: BLE001 (it may be missing, and it names no class for bad syntax)
        return None
    box = re.search(r'viewBox="\S+ \S+ ([\d.]+) ([\d.]+)"', svg)
    if box is None:
        return None
    data, (width, height) = base64.b64encode(svg.encode()).decode(), map(float, box.groups())
    size = f'width="{width:.0f}" height="{height:.0f}"'
    return f'<img alt="Diagram" {size} src="data:image/svg+xml;base64,{data}">'

"""The curves as one SVG, a panel for each site."""

from collections.abc import Iterator

from smartcrawler.domain import Json

COLOURS = {"SmartCrawler": "#0b6bcb", "common words": "#d9730d", "links only": "#6b7280"}
_WIDTH, _HEIGHT, _COLUMNS = 210, 120, 3
_STEP_X, _STEP_Y = _WIDTH + 70, _HEIGHT + 70


def chart(sites: dict[str, Json]) -> str:
    rows = -(-len(sites) // _COLUMNS)
    width, height = _COLUMNS * _STEP_X + 10, rows * _STEP_Y + 50
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
        'font-family="sans-serif" font-size="11" fill="#374151">',
        "<title>Share of each site's records found, against requests made</title>",
        f'<rect width="{width}" height="{height}" fill="#fff"/>',
    ]
    for at, (label, colour) in enumerate(COLOURS.items()):
        x = 50 + at * 140
        parts.append(f'<path d="M{x} 18h22" stroke="{colour}" stroke-width="2.5"/>')
        parts.append(f'<text x="{x + 28}" y="22" font-size="12">{label}</text>')
    for at, (name, site) in enumerate(sites.items()):
        x, y = 50 + at % _COLUMNS * _STEP_X, 65 + at // _COLUMNS * _STEP_Y
        parts += [f'<g transform="translate({x} {y})">', *_panel(name, site), "</g>"]
    return "\n".join([*parts, "</svg>\n"])


def _panel(name: str, site: Json) -> Iterator[str]:
    budget, size = site["budget"], site["size"]
    yield f'<text y="-12" font-size="12" font-weight="bold">{name}, {size:,} records</text>'
    for share in (0, 0.5, 1):
        y = _HEIGHT * (1 - share)
        yield f'<path d="M0 {y}h{_WIDTH}" stroke="#e5e7eb"/>'
        yield f'<text x="-6" y="{y + 4}" text-anchor="end">{share:.0%}</text>'
    yield f'<text y="{_HEIGHT + 16}">0</text>'
    yield f'<text x="{_WIDTH}" y="{_HEIGHT + 16}" text-anchor="end">{budget:,} requests</text>'
    for label, colour in reversed(COLOURS.items()):
        curve = [0, *site["curves"][label]]
        sampled = sorted({*range(0, len(curve), max(1, budget // 100)), len(curve) - 1})
        points = " ".join(
            f"{_WIDTH * n / budget:.0f},{_HEIGHT * (1 - curve[n] / size):.1f}" for n in sampled
        )
        yield f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2.2"/>'

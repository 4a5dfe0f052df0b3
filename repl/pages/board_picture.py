"""A board as SVG, for cards, reports and the page.

It brings its own paper and is painted by attributes, so it needs no style sheet, and any can
restyle it. A `.place` has `data-place`. A `.piece` has `data-piece`, `data-at` and a `.ring`, and
is placed by its `transform` alone. A scope adds the classes `chosen`, `reachable` and `target`.
"""

from cmath import rect
from collections.abc import Iterator, Sequence
from html import escape
from itertools import chain, pairwise
from math import ceil, pi, sqrt
from typing import NamedTuple

from .zone_layout import zone_centres
from pennon.interpreter.api.play.board import BoardView, Counter, Scope
from pennon.interpreter.values.boards import BoardSort, Grid
from pennon.interpreter.values.plain import brief

_WIDTH, _MARGIN, _LINE = 720, 26, 22
_LARGEST_STEP, _SMALLEST_NAMED, _SMALLEST_RADIUS = 64, 30, 7.5
_PAPER, _INK, _FAINT, _RULED, _MARKED = "#fdfaf3", "#221d18", "#6a6056", "#b9ae9c", "#c25e00"
# Their numbers have no common factor, so that many grounds differ in one or the other.
_TINTS = ("#c3d9b0", "#e6cfa3", "#b7d6e8", "#dcc6df", "#f0e49c", "#d0ccc4", "#efc1b6")
_HATCHES = ("M2 6l2-4 2 4z", "M0 8l8-8", "M0 4q2-3 4 0t4 0", "M4 0v8", "M3 4h2M4 3v2", "M0 0l8 8")
# A side has a shape, a fill and a colour for its letters. The first two print dark and light.
_SIDES = (
    ("M-9-8h18v16h-18z", "#8f2a20", "#fff"),
    ("M-9.5 0a9.5 9.5 0 1 0 19 0a9.5 9.5 0 1 0-19 0", "#dcebf8", "#123a5a"),
    ("M0-12l12 12-12 12-12-12z", "#2f5220", "#fff"),
    ("M-11 0l5-9h12l5 9-5 9h-12z", "#f6d873", _INK),
    ("M-9-9h18v12l-9 8-9-8z", "#54346e", "#fff"),
)


class _Layout(NamedTuple):
    """A point is a complex number. `outline` is a path round a place, from its centre."""

    centres: dict[str, complex]
    step: float
    outline: str
    bottom: float


def _xy(point: complex) -> str:
    return f"{point.real:.1f} {point.imag:.1f}"


def _text(at: complex, words: str, size: float = 11, more: str = "") -> str:
    where = f'x="{at.real:.1f}" y="{at.imag + size * 0.35:.1f}"'
    return f'<text {where} font-size="{size:.3g}"{more}>{escape(words)}</text>'


def _layout(view: BoardView, names: Sequence[str], centres: Sequence[complex]) -> _Layout:
    half = complex(0.5, 0.35 if view.zones else 0.5)
    corners = [-half, half.conjugate(), half, -half.conjugate()]
    if view.sort is BoardSort.HEXES:
        corners = [rect(1 / sqrt(3), pi / 3 * (n + 0.5 * (not view.in_columns))) for n in range(6)]
        half = complex(max(it.real for it in corners), max(it.imag for it in corners))
    xs, ys = [it.real for it in centres], [it.imag for it in centres]
    first = complex(min(xs), min(ys)) - half
    size = complex(max(xs), max(ys)) + half - first
    fitting = (_WIDTH - 2 * _MARGIN) / max(size.real, size.imag / 1.2)
    step = min(fitting, _LARGEST_STEP * (2 if view.zones else 1))
    corner = complex((_WIDTH - size.real * step) / 2, _MARGIN)
    edges = [step * (end - start) for start, end in pairwise([0, *corners])]
    outline = "m" + " ".join(f"{it.real:.2f} {it.imag:.2f}" for it in edges) + "z"
    placed = {name: corner + (it - first) * step for name, it in zip(names, centres, strict=True)}
    return _Layout(placed, step, outline, size.imag * step + 2 * _MARGIN)


def _rulers(grid: Grid, layout: _Layout) -> Iterator[str]:
    """Each column and row is named, or as many as there is room for."""
    every, centres = ceil(22 / layout.step), [*layout.centres.values()]
    left = min(it.real for it in centres) - layout.step * 0.58 - 10
    spots = [*zip(grid.spots, centres, strict=True)][::-1]  # The first of each line has its say.
    for column, x in {x: at.real for (x, _), at in spots if (x - 1) % every == 0}.items():
        yield _text(complex(x, _MARGIN - 10), grid.column_name(column))
    for row, y in {y: at.imag for (_, y), at in spots if (y - 1) % every == 0}.items():
        yield _text(complex(left, y), grid.row_name(row))


def _pattern(number: int) -> str:
    return (
        f'<pattern id="ground-{number}" width="8" height="8" patternUnits="userSpaceOnUse">'
        f'<rect width="8" height="8" fill="{_TINTS[number % len(_TINTS)]}"/>'
        f'<path d="{_HATCHES[number % len(_HATCHES)]}" fill="none" stroke="{_INK}" '
        'stroke-opacity=".4" stroke-width=".7"/></pattern>'
    )


def _places(layout: _Layout, fills: Sequence[str], reachable: set[str]) -> Iterator[str]:
    for (name, centre), fill in zip(layout.centres.items(), fills, strict=True):
        look = f'class="place{" reachable" * (name in reachable)}" fill="{fill}"'
        yield f'<path {look} data-place="{escape(name)}" d="M{_xy(centre)}{layout.outline}"/>'


def _overprint(view: BoardView, layout: _Layout, reachable: set[str]) -> Iterator[str]:
    """The name of each place, if there is room; and a dot on those that are marked."""
    step, radius = layout.step, min(7, layout.step / 4)
    for name, at in layout.centres.items():
        if view.zones or step >= _SMALLEST_NAMED:
            size = min(step / (6 if view.zones else 5), 13, 1.7 * step / len(name))
            yield _text(at - step * (0.25j if view.zones else 0.32j), name, size)
        if name in reachable:
            yield f'<circle transform="translate({_xy(at)})" r="{radius:.1f}" fill="{_MARKED}"/>'


def _counter(view: BoardView, piece: Counter) -> str:
    """It is 20 across."""
    shape, fill, letters = _SIDES[view.sides.index(piece.side) % len(_SIDES)]
    label = _text(0, piece.label, 10, f' fill="{letters}" font-weight="700"')
    stroke = "" if piece.survives else f'<path d="M-11 11L11-11" stroke="{_INK}" stroke-width="2"/>'
    return f'<path d="{shape}" fill="{fill}" stroke="{_INK}"/>{label}{stroke}'


def _piece(view: BoardView, piece: Counter, scope: Scope, transform: str) -> str:
    mark, ring, pointer = "", "", ""
    if piece.name == scope.piece:
        mark, ring = " chosen", f' stroke="{_INK}"'
    elif any(piece.name in it for it in scope.targets.values()):
        mark, ring = " target", f' stroke="{_MARKED}" stroke-dasharray="4 2"'
    if piece.facing is not None:
        turned = f'transform="rotate({piece.facing})"'
        pointer = f'<path class="facing" d="M-7-7L0-18 7-7z" fill="{_INK}" {turned}/>'
    name, at = escape(piece.name), escape(piece.at)
    return (
        f'<g class="piece side-{view.sides.index(piece.side)}{mark}" data-piece="{name}" '
        f'data-at="{at}" transform="{transform}"><title>{name} at {at}</title>'
        f'<circle class="ring" r="14" fill="none" stroke-width="2"{ring}/>'
        f"{pointer}{_counter(view, piece)}</g>"
    )


def _pieces(view: BoardView, layout: _Layout, scope: Scope) -> Iterator[str]:
    """Those that share a place stand in ranks within it, and below its name."""
    step, is_named = layout.step, layout.step >= _SMALLEST_NAMED
    largest = step * (0.17 if view.zones else 0.28 if is_named else 0.42)
    for at, stack in view.stacks().items():
        across = min(len(stack), ceil(sqrt(len(stack) * (2 if view.zones else 1))))
        radius = max(_SMALLEST_RADIUS, min(largest, 0.4 * step / across))
        middle = complex(across - 1, (len(stack) - 1) // across) / 2
        for n, piece in enumerate(stack):
            spot = (complex(n % across, n // across) - middle) * 2.1 * radius
            spot += layout.centres[at] + 0.08j * step * is_named
            yield _piece(view, piece, scope, f"translate({_xy(spot)}) scale({radius / 10:.2f})")


def _key(view: BoardView, fills: dict[str, str], top: float) -> tuple[list[str], float]:
    """A paragraph for the ground and one for each side; with where they end."""
    swatch = f'<rect x="-10" y="-9" width="20" height="18" stroke="{_RULED}" fill="{{}}"/>'
    paragraphs = [[(swatch.format(fills[mark]), it) for mark, it in view.key_in_use().items()]]
    for side in view.sides:
        if pieces := [(_counter(view, it), it.name) for it in view.pieces if it.side == side]:
            paragraphs.append([("", f"{side}:"), *pieces])
    drawn = []
    for paragraph in filter(None, paragraphs):
        left = float(_MARGIN)
        for symbol, words in paragraph:
            words, indent = brief(words, 80), 24 if symbol else 0
            width = indent + sum(7 if it < "\u1100" else 13 for it in words) + 10
            if left + width > _WIDTH:
                left, top = _MARGIN, top + _LINE
            label = _text(indent - 10, words, 12, ' text-anchor="start"')
            drawn.append(f'<g transform="translate({left + 10:.0f} {top:.0f})">{symbol}{label}</g>')
            left += width
        top += _LINE + 3
    return drawn, top


def _links(view: BoardView, layout: _Layout) -> str:
    ends = {name: _xy(at) for name, at in layout.centres.items()}
    lines = (f"M{ends[it.name]}L{ends[other]}" for it in view.zones for other in it.next_to)
    return f'<path class="links" d="{"".join(lines)}" stroke="{_FAINT}" stroke-width="2"/>'


def board_svg(view: BoardView, scope: Scope | None = None) -> str:
    scope, marks = scope or Scope("", {}, {}), view.marks()
    centres = (
        zone_centres(view.zones) if view.zones else [complex(*it) for it in view.grid().centres]
    )
    layout, reachable = _layout(view, [*marks], centres), {*chain(*scope.places.values())}
    numbers = {mark: n % (len(_TINTS) * len(_HATCHES)) for n, mark in enumerate(view.key)}
    fills = {mark: f"url(#ground-{n})" for mark, n in numbers.items()}
    key, height = _key(view, fills, layout.bottom)
    parts = (
        '<svg xmlns="http://www.w3.org/2000/svg" class="board" role="group" aria-label="The map"',
        f'viewBox="0 0 {_WIDTH} {height:.0f}" fill="{_INK}"',
        'font-family="sans-serif" text-anchor="middle">',
        "<defs>", *map(_pattern, sorted({*numbers.values()})), "</defs>",
        f'<rect class="paper" width="{_WIDTH}" height="{height:.0f}" rx="6" fill="{_PAPER}"/>',
        *([_links(view, layout)] if view.zones else _rulers(view.grid(), layout)),
        f'<g class="places" stroke="{_RULED}" stroke-width="{min(1, layout.step / 40):.2f}">',
        *_places(layout, [fills.get(it, _PAPER) for it in marks.values()], reachable), "</g>",
        f'<g class="overprint" pointer-events="none" fill="{_INK if view.zones else _FAINT}">',
        *_overprint(view, layout, reachable), "</g>",
        '<g class="pieces">', *_pieces(view, layout, scope), "</g>",
        '<g class="key">', *key, "</g></svg>",
    )  # fmt: skip
    return "\n".join(parts)

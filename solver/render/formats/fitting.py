"""Fitting tables and listings to a line: wrap, then shrink within legibility, then split."""

from collections.abc import Sequence
from math import fsum
from typing import NamedTuple

from solver.render.figures.measure import cells, cut

LINE = 43.0  # the width of the text on an A4 page, in em of its 11-point type
SCALES = (1, 0.9, 0.8, 0.72)

_FIXED_PITCH = 0.61  # em


class Need(NamedTuple):
    """What a column asks for."""

    natural: float  # to hold each cell on one line
    least: float  # to wrap decently


class Fit(NamedTuple):
    """Columns that go on a line together. Widths are in em of the scaled type."""

    columns: list[int]
    widths: list[float]
    scale: float


def fit_table(
    needs: Sequence[Need], line: float, gap: float, scales: Sequence[float] = SCALES, stubs: int = 1
) -> list[Fit]:
    """The table whole, if some scale allows; otherwise in even parts that each repeat the first `stubs` columns."""

    def fits(columns: Sequence[int], scale: float) -> bool:
        return fsum(needs[column].least + gap for column in columns) <= line / scale

    def shared(columns: list[int], scale: float) -> Fit:
        widths = {column: needs[column].least for column in columns}
        spare = line / scale - fsum(widths.values()) - gap * len(columns)
        # The modest are served first, so that only the really long columns wrap.
        for served, column in enumerate(sorted(columns, key=lambda each: needs[each].natural - needs[each].least)):
            grant = max(0, min(needs[column].natural - widths[column], spare / (len(columns) - served)))
            widths[column] += grant
            spare -= grant
        return Fit(columns, list(widths.values()), scale)

    def packed(most: int, scale: float) -> list[list[int]]:
        groups = [everything[:stubs]]
        for column in everything[stubs:]:
            taken = len(groups[-1]) - stubs
            if taken and (taken >= most or not fits([*groups[-1], column], scale)):
                groups.append(everything[:stubs])
            groups[-1].append(column)
        return groups

    everything = list(range(len(needs)))
    # One step down in size is better than any wrapping.
    unwrapped = [scale for scale in scales[:2] if fsum(need.natural + gap for need in needs) <= line / scale]
    for scale in [*unwrapped, *scales]:
        if fits(everything, scale):
            return [shared(everything, scale)]
    scale = scales[len(scales) // 2]
    count = len(packed(len(needs), scale))
    even = next(groups for most in range(1, len(needs) + 1) if len(groups := packed(most, scale)) <= count)
    return [shared(columns, scale) for columns in even]


def fit_listing(lines: Sequence[str]) -> tuple[float, list[str]]:
    """The scale of the type, and the lines with any that are still too long folded."""
    room = LINE - 2
    longest = max(map(cells, lines), default=0)
    scale = next((scale for scale in (0.85, 0.75) if longest * _FIXED_PITCH * scale <= room), 0.65)
    columns = int(room / _FIXED_PITCH / scale)
    folded: list[str] = []
    for line in lines:
        if cells(line) <= columns:
            folded.append(line)
            continue
        first = next(cut(line, columns, cells))
        stem = line[: min(len(line) - len(line.lstrip(" │├└─")), columns // 2)]
        margin = stem.translate(str.maketrans("├└─", "│  ")) + "  "
        folded += [first, *(margin + rest for rest in cut(line[len(first) :], columns - len(margin), cells))]
    return scale, folded

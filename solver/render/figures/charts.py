"""Bars and bell curves."""

import math
from decimal import Decimal

from solver.render.document import Bars, Bell, Densities
from solver.render.figures.drawing import SMALL, Box, Drawing, Line, Shape, framed, paged, wrapped

_LONGEST_BAR = 220
_BAR = 11
_PLOT_WIDTH = 340
_PLOT_HEIGHT = 120
_REACH = 3.5  # deviations either side of a mean
_DASHES = ((), (5, 2.5), (1.2, 2), (6, 2, 1.2, 2))


def draw_bars(figure: Bars) -> list[Drawing]:
    """Bars lie down, so that any label can be read level. The marked ones are dark, with bold labels."""
    unit = _LONGEST_BAR / (max((bar.value for bar in figure.bars), default=0) or 1)
    shapes: list[Shape] = []
    cuts = [0.0]
    for bar in figure.bars:
        name, value = wrapped(bar.label, 170, bold=bar.marked), wrapped(bar.text, 100, bold=bar.marked)
        height = max(name.height, value.height) + 4
        middle, length = cuts[-1] + height / 2, max(bar.value, 0) * unit
        shapes += name.at(-6, middle - name.height / 2, "end")
        shapes += value.at(length + 5, middle - value.height / 2, "start")
        if length:
            shapes.append(Box(0, middle - _BAR / 2, length, _BAR, 72 if bar.marked else 14))
        cuts.append(cuts[-1] + height)
    return paged([Line([(0, 0), (0, cuts[-1])]), *shapes], cuts) if shapes else []


def draw_densities(figure: Densities, decimal_mark: str) -> list[Drawing]:
    """Curves differ by their dashes and, once those run out, by numbers."""
    ends = [bell.mean + side * _REACH * bell.deviation for bell in figure.bells for side in (-1, 1)]
    if figure.mark is not None:
        ends += [figure.mark + side * min(bell.deviation for bell in figure.bells) / 2 for side in (-1, 1)]
    low, high = min(ends), max(ends)
    high = max(high, math.nextafter(low, math.inf))
    narrowest = min(bell.deviation for bell in figure.bells)

    def across(value: float) -> float:
        return (value - low) / (high - low) * _PLOT_WIDTH

    def point(bell: Bell, value: float) -> tuple[float, float]:
        distance = min(abs(value - bell.mean) / bell.deviation, 40)
        return across(value), -_PLOT_HEIGHT * narrowest / bell.deviation * math.exp(-(distance**2) / 2)

    shapes: list[Shape] = [Line([(0, 0), (_PLOT_WIDTH, 0)])]
    for tick in _ticks(low, high):
        x = across(float(tick))
        text = f"{tick:f}" if abs(tick.adjusted()) < 7 else f"{tick:e}"
        shapes.append(Line([(x, 0), (x, 3)]))
        shapes += wrapped(text.replace(".", decimal_mark).replace("-", "−"), 200, SMALL).at(x, 4, "middle")
    shapes += wrapped(figure.axis, _PLOT_WIDTH).at(_PLOT_WIDTH / 2, 16, "middle")

    numbered = len(figure.bells) > len(_DASHES)
    top = -_PLOT_HEIGHT - 4.0
    for number, bell in enumerate(figure.bells, 1):
        dashes = _DASHES[(number - 1) % len(_DASHES)]
        values = [bell.mean + bell.deviation * _REACH * step / 35 for step in range(-35, 36)]
        shapes.append(Line([point(bell, value) for value in values], 1.1, dashes))
        if numbered:
            x, y = point(bell, bell.mean)
            shapes += wrapped(str(number), 40, SMALL).at(x, y - 11, "middle")
        name = wrapped(f"{number}: {bell.label}" if numbered else bell.label, 95)
        shapes.append(Line([(_PLOT_WIDTH + 8, top + 6), (_PLOT_WIDTH + 28, top + 6)], 1.1, dashes))
        shapes += name.at(_PLOT_WIDTH + 33, top, "start")
        top += name.height + 2
        if figure.mark is not None:
            x, y = point(bell, figure.mark)
            shapes.append(Box(x - 2, y - 2, 4, 4, 100, 2))
    if figure.mark is not None:
        x, top = across(figure.mark), -_PLOT_HEIGHT - 12
        text_above = wrapped(figure.mark_text, 200, bold=True)
        shapes += [Line([(x, 0), (x, top)]), *text_above.at(x, top - text_above.height - 1, "middle")]
    return [framed(shapes)]


def _ticks(low: float, high: float) -> list[Decimal]:
    """Round numbers from `low` to `high`, seven at most."""
    start, end = Decimal(low), Decimal(high)
    rough = (end - start) / 7
    step = next(step for digit in (1, 2, 5, 10) if (step := Decimal(digit).scaleb(rough.adjusted())) > rough)
    return [(step * count).normalize() for count in range(math.ceil(start / step), math.floor(end / step) + 1)]

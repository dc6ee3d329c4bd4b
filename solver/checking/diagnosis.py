"""The known mistakes that reproduce a wrong number."""

from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import cache

from solver.checking.expressions import Link
from solver.checking.fitting import fit, has_enough_digits, place_of, rounds_to, shortens, worth
from solver.checking.intervals import WORKING, point, unit
from solver.checking.miscounts import miscounts
from solver.checking.mistakes import mistaken_worlds
from solver.checking.results import Cause
from solver.checking.worlds import Given, World
from solver.trace.formulas import Num
from solver.trace.keys import Key

_FURTHEST_ROUNDING = Decimal("0.6")  # as a share of the number; a run of two-digit factors can drift far
_SLACK_IN_LAST_PLACES = 12


class Diagnoser:
    """Keeps each world's mistaken variants, which every sheet of a class draws on."""

    def __init__(self) -> None:
        self.variants = cache(mistaken_worlds)
        self._miscounts = cache(self._find_miscounts)

    def causes(self, link: Link, world: World, key: Key, shown: Callable[[World], Given]) -> tuple[Cause, ...]:
        """`shown` gives the steps on the sheet that are right in some world, as they are written."""
        value, right = worth(link, world), world.value(key)
        exact, rough = list[Cause](), list[Cause]()
        for cause, other in self.variants(world.method):
            reached = other.value(key)
            if reached != right and _is_near(link, value if not link.has_names else reached, reached):
                found = fit(link, other, key, {}) or fit(link, other, key, shown(other))
                {"correct": exact, "rounding": rough, None: []}[found].append(cause)
        causes = exact + rough
        if link.number is not None and right is not None and _is_too_short(link.number, right):
            causes.append(Cause("too-few-digits"))
        causes += self._miscount(link, world, key, shown(world))
        return distinct(causes)

    def _miscount(self, link: Link, world: World, key: Key, shown: Given) -> list[Cause]:
        """The one that fits best, among those that the sheet's own right lines do not rule out."""
        value, fitting = worth(link, world), list[tuple[Decimal, int, int, Given]]()
        if value is None or link.has_names:
            return []
        for counts, reached in self._miscounts(world, key):
            if _is_near(link, value, reached) and (
                key in counts or fit(link, world, key, {}, counts) or reached == value
            ):
                changed = (step for step in shown if step in counts or world.value(step, counts) != world.value(step))
                if (key not in counts or reached == value) and not any(changed):
                    fitting.append((WORKING.subtract(value, reached).copy_abs(), len(counts), len(fitting), counts))
        if not fitting:
            return []
        counts = min(fitting)[-1]
        by_class = [count for count in counts if count.of and getattr(count.of[-1], "kind", "") == "class"]
        told = (by_class or list(counts))[:2]
        return [
            Cause("miscount", counts=tuple((each, int(counts[each].low), int(world.value(each) or 0)) for each in told))
        ]

    def _find_miscounts(self, world: World, key: Key) -> list[tuple[Given, Decimal]]:
        def reached() -> Iterator[tuple[Given, Decimal | None]]:
            for shifts in miscounts(world, key):
                counts = {count: point((world.value(count) or Decimal(0)) + by) for count, by in shifts.items()}
                yield counts, counts[key].low if isinstance(world.formula(key), Num) else world.value(key, counts)

        right = world.value(key)
        return [(counts, value) for counts, value in reached() if value is not None and value != right]


def distinct(causes: list[Cause]) -> tuple[Cause, ...]:
    first: dict[str, Cause] = {}
    for cause in causes:
        first.setdefault(cause.code, cause)
    return tuple(first.values())


def _is_near(link: Link, value: Decimal | None, reached: Decimal | None) -> bool:
    """A cheap test that spares working out the range of most mistakes."""
    if value is None or reached is None:
        return value is reached
    place = place_of(link.number) if link.number is not None else max(map(place_of, link.decimals), default=-30)
    slack = WORKING.multiply(unit(min(place, -2)), _SLACK_IN_LAST_PLACES)
    return WORKING.subtract(value, reached).copy_abs() <= WORKING.fma(reached.copy_abs(), _FURTHEST_ROUNDING, slack)


def _is_too_short(number: Decimal, right: Decimal) -> bool:
    """A bare 0 is taken for a rounding only where two decimals would show nothing more."""
    if has_enough_digits(number) or (not number and not place_of(number) and right.copy_abs() >= Decimal("0.05")):
        return False
    return rounds_to(right, number) or (place_of(number) < 0 and shortens(point(right), number))

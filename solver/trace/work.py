"""A trace whose steps are made when they are asked for."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from solver.errors import SolverError
from solver.exact.arithmetic import Exact
from solver.exact.order import winners
from solver.trace.evaluate import EXACT, evaluate
from solver.trace.formulas import Formula
from solver.trace.keys import Alternative, Key
from solver.trace.steps import Choice, Step


class UnknownNameError(SolverError, KeyError):
    """A name that means nothing in this problem."""

    __str__ = SolverError.__str__


class Trace:
    """A cached function from keys to steps and choices. A method supplies `rule`."""

    def __init__(self, by_hand: Mapping[Key, Alternative]) -> None:
        self.by_hand = by_hand
        self._worked: dict[Key, Step | Choice | None] = {}

    def rule(self, key: Key) -> Formula | Choice | None:
        """The formula of a number, or a choice; None for a key that means nothing here."""
        raise NotImplementedError

    def get(self, key: Key) -> Step | Choice | None:
        if key not in self._worked:
            found = self.rule(key)
            if found is None or isinstance(found, Choice):
                self._worked[key] = found
            else:
                self._worked[key] = Step(key, found, self.work(found))
        return self._worked[key]

    def adopt(self, entries: Iterable[Step | Choice]) -> None:
        """Take over what another trace has worked, where this one would only repeat it."""
        self._worked.update((entry.key, entry) for entry in entries)

    def step(self, key: Key) -> Step:
        found = self.get(key)
        if not isinstance(found, Step):
            raise UnknownNameError(f"{key.name} is no number of this problem.")
        return found

    def choice(self, key: Key) -> Choice:
        found = self.get(key)
        if not isinstance(found, Choice):
            raise UnknownNameError(f"{key.name} is no choice of this problem.")
        return found

    def work(self, formula: Formula) -> "Exact | None":
        return evaluate(formula, EXACT, lambda reference: self.step(reference.key).exact)

    def elect(self, key: Key, candidates: Mapping[Alternative, Key], *, lowest: bool = False) -> Choice:
        """Choose by the candidates' exact numbers."""
        scores = {candidate: self.step(score).exact for candidate, score in candidates.items()}
        return self.settle(key, winners(scores, lowest=lowest), lambda: candidates, lowest=lowest)

    def settle(
        self,
        key: Key,
        best: Sequence[Alternative],
        candidates: Callable[[], Mapping[Alternative, Key]] = dict,
        *,
        lowest: bool = False,
    ) -> Choice:
        """Record a choice whose winners are known."""
        chosen = self.by_hand.get(key, best[0] if best else None)
        return Choice(key, tuple(best), chosen, key in self.by_hand, lowest, candidates)

    def entries(self, keys: Iterable[Key]) -> list[Step | Choice]:
        return [entry for key in dict.fromkeys(keys) if (entry := self.get(key)) is not None]

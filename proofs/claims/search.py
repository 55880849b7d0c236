"""The deterministic search for a witness: smallest sizes and simplest numbers first."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import chain, islice
from random import Random
from typing import TypeVar

import sympy as sp
from flint import fmpq

from proofs.claims import candidates
from proofs.claims.candidates import EXTREME, GENERIC, SIMPLE, SMALL_SIZES, by_rank, drawn
from proofs.claims.instance import SEARCH_PRECISIONS, Instance, Outcome, Point, fits_marks
from proofs.claims.problem import Problem
from proofs.claims.verdict import Witness
from proofs.errors import LimitError, PrecisionError, UndefinedError, UnsupportedError
from proofs.evaluate.reals import PRECISIONS, REALS, with_rising_precision
from proofs.masks.budget import work_limit
from proofs.masks.grounding import Grounding
from proofs.masks.outcomes import Evaluation
from proofs.masks.syntax import survey

Sizes = tuple[int, ...]
Result = TypeVar("Result")

GLANCE_STEPS = 300_000
SEARCH_STEPS = 8_000_000
DEEP_FACTOR = 20
_SMALL_SHAPES = 40
_MAX_SHAPES_TRIED = 2_000
_MAX_EXHAUSTED = 4


class Search:
    """Tests the claim at points, and keeps the tally. ``witness`` is set at the first point where it fails."""

    def __init__(self, problem: Problem, *, deep: bool = False) -> None:
        self.problem = problem
        self.depth = DEEP_FACTOR if deep else 1
        self.witness: Witness | None = None
        self.tally: Counter[Outcome] = Counter()
        self.agreeing: dict[Sizes, None] = {}
        self.obstacle = ""
        self.has_point = False
        """Whether some point is known to meet the assumptions, with both sides defined."""
        self._steps = 0
        self._instances: dict[Sizes, Instance | None] = {}
        self._pools: dict[tuple[object, ...], list[fmpq]] = {}
        self._tested: set[tuple[object, ...]] = set()

    def glance(self) -> None:
        """A few points at a few sizes: enough to catch most mistakes before any proof is tried."""
        self._steps = GLANCE_STEPS
        for sizes in self.small_sizes[:6]:
            self._visit(sizes, rounds=0)

    def look_closely(self) -> None:
        self._steps = SEARCH_STEPS * self.depth
        for sizes in self.small_sizes:
            self._visit(sizes, rounds=0)
        reserve, self._steps = self._steps * 3 // 4, self._steps // 4
        for position, sizes in enumerate(self.small_sizes[: 8 * self.depth]):
            self._visit(sizes, rounds=(60 if position < 3 else 10) * self.depth)
        self._steps += reserve
        for sizes in self._large_sizes():
            self._visit(sizes, rounds=self.depth - 1)

    def offer(self, sizes: Sizes, values: Point) -> None:
        """Tests a point that a solver suggests. Variables that it leaves out take their simplest value."""
        self._steps = SEARCH_STEPS
        if self._fits(sizes) and (instance := self._instance(sizes)) is not None:
            base = self._simplest(instance)
            self._test(instance, {variable: values.get(variable, value) for variable, value in base.items()})

    def sizes_in(self, values: Point) -> Sizes:
        """The sizes at a solver's point. Those that it leaves out are the smallest that fit."""
        smallest = self.small_sizes[0] if self.small_sizes else (1,) * len(self.problem.structural)
        return tuple(
            int(values[symbol].floor()) if symbol in values else size
            for symbol, size in zip(self.problem.structural, smallest, strict=True)
        )

    def find_point(self) -> None:
        """Looks for any admissible point, even where the enumerator cannot average."""
        self._steps = SEARCH_STEPS
        for sizes in self.small_sizes[:12]:
            if (instance := self._instance(sizes)) is None:
                continue
            for point in self._points(instance, rounds=10):
                if self._limited(partial(instance.is_defined, point)):
                    self.has_point = True
                    return

    @cached_property
    def small_sizes(self) -> list[Sizes]:
        pools = [pool[: len(SMALL_SIZES)] for pool in self._size_pools]
        shapes = filter(self._fits, islice(by_rank(pools), _MAX_SHAPES_TRIED))
        return list(islice(shapes, _SMALL_SHAPES * self.depth))

    @cached_property
    def _size_pools(self) -> list[list[int]]:
        values = [*SMALL_SIZES, *candidates.size_landmarks(self.problem)]
        return [
            [n for n in values if fits_marks(symbol, fmpq(n)) and self._holds_at({symbol: n})]
            for symbol in self.problem.structural
        ]

    def _large_sizes(self) -> Iterator[Sizes]:
        if not self.small_sizes:
            return
        first = self.small_sizes[0]
        for size in candidates.size_landmarks(self.problem):
            one_large = [(*first[:at], size, *first[at + 1 :]) for at in range(len(first))]
            for sizes in dict.fromkeys([*one_large, (size,) * len(first)]):
                if sizes not in self.small_sizes and self._fits(sizes):
                    yield sizes

    def _fits(self, sizes: Sizes) -> bool:
        integers = dict(zip(self.problem.structural, sizes, strict=True))
        return all(fits_marks(symbol, fmpq(n)) for symbol, n in integers.items()) and self._holds_at(integers)

    @cached_property
    def _size_conditions(self) -> list[tuple[sp.Basic, set[sp.Basic]]]:
        surveys = ((condition, survey([condition])) for condition in self.problem.assumptions)
        return [(condition, set(found.free)) for condition, found in surveys if not found.of_type(sp.Indexed)]

    def _holds_at(self, integers: dict[sp.Basic, int]) -> bool:
        """Whether the assumptions that mention only these integers can hold."""
        conditions = [condition for condition, free in self._size_conditions if free <= integers.keys()]
        try:
            with work_limit(GLANCE_STEPS, "An assumption"):
                nodes = list(map(Grounding(integers).write, conditions))
                return with_rising_precision(lambda: all(map(Evaluation(REALS, {}).value, nodes)))
        except UndefinedError:
            return False
        except (LimitError, UnsupportedError, PrecisionError):
            return True  # the instance evaluates them again

    def _limited(self, action: Callable[[], Result]) -> Result | None:
        """Runs under half of the steps that are left. None if it does not finish."""
        allowed = self._steps // 2
        with work_limit(allowed, "Enumeration") as budget:
            try:
                return action()
            except (LimitError, UnsupportedError) as error:
                self.obstacle = self._out_of_steps() if budget.left < 0 else str(error)
                return None
            finally:
                self._steps -= allowed - max(budget.left, 0)

    def _out_of_steps(self) -> str:
        return (
            f"The search is past its limit of {SEARCH_STEPS * self.depth:,} steps; "
            "try a smaller size or a lower power."
        )

    def _instance(self, sizes: Sizes) -> Instance | None:
        if self._instances.get(sizes) is None:
            integers = dict(zip(self.problem.structural, sizes, strict=True))
            try:
                self._instances[sizes] = self._limited(lambda: Instance(self.problem, integers))
            except UndefinedError:
                return None
        return self._instances[sizes]

    def _visit(self, sizes: Sizes, *, rounds: int) -> None:
        if self.witness is not None or self._steps < 1_000 or (instance := self._instance(sizes)) is None:
            return
        for point in self._points(instance, rounds):
            if self.witness is not None:
                return
            if not self._test(instance, point):
                break
        else:
            return
        for point in self._sparse_points(instance) if rounds == 0 else ():
            if self.witness is not None or not self._test(instance, point, sparse=True):
                return

    def _test(self, instance: Instance, point: Point, *, sparse: bool = False) -> bool:
        """False if the point is past the enumerator's reach."""
        sizes = tuple(instance.integers.values())
        key = sizes, *point.values()
        if key in self._tested:
            return True
        precisions = SEARCH_PRECISIONS if point or sizes else PRECISIONS
        outcome = self._limited(lambda: instance.test(point, precisions))
        if outcome is None:
            return False
        self._tested.add(key)
        if outcome is Outcome.FAILS:
            self._steps = SEARCH_STEPS
            simplest = self._shrunk(instance, point)
            with work_limit(SEARCH_STEPS * self.depth * 100, "The witness"):
                self.witness = instance.witness(simplest)
            return True
        agrees = outcome in (Outcome.HOLDS, Outcome.CLOSE)
        self.has_point |= agrees
        if not sparse:  # agreement where most entries are 0 says too little to count as evidence
            self.tally[outcome] += 1
            if agrees:
                self.agreeing[sizes] = None
        return True

    def _shrunk(self, instance: Instance, point: Point) -> Point:
        self._steps = SEARCH_STEPS // 4
        for variable in point:
            for value in self._admitted(instance, variable, SIMPLE):
                if value == point[variable] or (len(point) > 30 and point[variable] == 0):
                    break
                simpler = {**point, variable: value}
                if self._limited(partial(instance.test, simpler)) is Outcome.FAILS:
                    point = simpler
                    break
            if self._steps < 1_000:
                break
        return point

    def _admitted(self, instance: Instance, variable: sp.Basic, values: Sequence[fmpq]) -> list[fmpq]:
        depends_on_sizes = tuple(instance.integers.values()) if self._conditions_mention_sizes else ()
        key = instance.likeness(variable), id(values), depends_on_sizes
        if key not in self._pools:
            with work_limit(SEARCH_STEPS, "An assumption"):
                self._pools[key] = [value for value in values if instance.admits(variable, value)]
        return self._pools[key]

    @cached_property
    def _conditions_mention_sizes(self) -> bool:
        conditions = [*self.problem.assumptions, *(rule.condition for rule in self.problem.rules)]
        return not survey(conditions).free.keys().isdisjoint(self.problem.structural)

    @cached_property
    def _wide_values(self) -> list[fmpq]:
        return list(dict.fromkeys([*SIMPLE, *candidates.landmarks(self.problem), *EXTREME]))

    def _pools_of(self, instance: Instance, values: Sequence[fmpq]) -> list[list[fmpq]]:
        return [
            self._admitted(instance, variable, values)
            or self._admitted(instance, variable, self._wide_values)
            for variable in instance.parameters
        ]

    def _simplest(self, instance: Instance) -> Point:
        pools = self._pools_of(instance, SIMPLE)
        return {v: pool[0] if pool else fmpq(0) for v, pool in zip(instance.parameters, pools, strict=True)}

    def _points(self, instance: Instance, rounds: int) -> Iterator[Point]:
        def draws(values: Sequence[fmpq], how_many: int, stream: str) -> Iterable[Sequence[fmpq]]:
            pools = self._pools_of(instance, values) if how_many else [[]]
            if not all(pools):
                return ()
            return drawn(lambda generator: [generator.choice(pool) for pool in pools], how_many, stream)

        def mixed(generator: Random) -> list[fmpq]:
            return [generator.choice(generator.choice(pair)) for pair in zip(simple, wide, strict=True)]

        def thorough() -> Iterator[Sequence[fmpq]]:
            if len(wide) <= _MAX_EXHAUSTED:
                yield from islice(by_rank(wide), 5 * rounds)
            yield from drawn(mixed, rounds, "mixed")

        simple = self._pools_of(instance, SIMPLE)
        wide = self._pools_of(instance, self._wide_values) if rounds else []
        rows = chain(
            draws(GENERIC, 2 + rounds // 4, "generic"),
            draws(SIMPLE, 2 + rounds, "simple"),
            draws(self._wide_values, rounds, "wide"),
            thorough() if all(wide) else (),
        )
        for row in rows:
            yield dict(zip(instance.parameters, row, strict=True))

    def _sparse_points(self, instance: Instance) -> Iterator[Point]:
        """Points where few masks need a visit: arrays that are 0 but for a few entries, or rates of 1."""
        zeroable = [
            variable
            for variable in instance.parameters
            if isinstance(variable, sp.Indexed) and fmpq(0) in self._admitted(instance, variable, SIMPLE)
        ]
        dense = next(self._points(instance, 0), None)
        if dense is not None and zeroable:
            top = max(max(variable.indices) for variable in zeroable)
            for keep in (lambda i: i <= 1, lambda i: i <= 2, lambda i: i >= top - 1, lambda i: i <= 3):
                yield {**dense, **{v: fmpq(0) for v in zeroable if not all(map(keep, v.indices))}}
        yield self._simplest(instance)

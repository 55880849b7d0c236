"""A claim with everything that it assumes, checked for form."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.logic.boolalg import Boolean, BooleanAtom

from proofs.claims.rules import Rule, as_rule, require_one_direction
from proofs.errors import InputError, UnsupportedError
from proofs.exact import decimal_text, rational
from proofs.masks.notation import plain_math
from proofs.masks.syntax import Survey, is_random, require_real, survey
from proofs.masks.variables import TYPED_DIGITS, Bernoulli, significant_digits

_CONDITIONS = sp.Rel, sp.And, sp.Or, sp.Not


@dataclass(frozen=True)
class Problem:
    """``assumptions`` and ``rules`` hold what the user ``stated``, and the range of every rate."""

    claim: sp.Rel
    stated: tuple[sp.Basic, ...]
    assumptions: tuple[sp.Basic, ...]
    rules: tuple[Rule, ...]
    found: Survey
    structural: tuple[sp.Basic, ...]
    """The integer symbols that need a value before the claim can be written out."""

    @property
    def is_numeric(self) -> bool:
        """Whether the claim compares two numbers, so that one evaluation settles it."""
        return not self.found.free and not self.found.of_type(sp.Indexed) and not is_random(self.claim)

    def scope(self) -> str:
        indices = {index for rule in self.rules for index in rule.indices}
        rates = dict.fromkeys(_rate_name(entry) for entry in self.found.of_type(Bernoulli))
        rates.pop("", None)
        symbols = [s for s in self.found.free if s not in self.structural and s not in indices]
        arrays = [entry.base for entry in self.found.of_type(sp.Indexed)]
        values = list(dict.fromkeys(_described(s) for s in symbols + arrays if str(s) not in rates))
        marked = {str(s): _described(s) for s in symbols + arrays}
        functions = dict.fromkeys(node.name for node in self.found.of_type(AppliedUndef))
        parts = [
            _listed("every dimension", [s for s in self.structural if s in self.found.sizes]),
            _listed("every index", [s for s in self.structural if s not in self.found.sizes]),
            values and f"all {', '.join(values if len(values) <= 12 else [*values[:12], '…'])}",
            functions and f"every function {', '.join(functions)}",
            rates and f"{', '.join(marked.get(rate, rate) for rate in rates)} in [0, 1]",
            self.stated and f"assuming {' and '.join(map(plain_math, self.stated))}",
        ]
        return "; ".join(str(part) for part in parts if part) or "the numbers given"


def _rate_name(entry: Bernoulli) -> str:
    law = entry.args[2]
    law = law.expr if isinstance(law, sp.Lambda) else law
    if not law.free_symbols:
        return ""
    return str(min(law, 1 - law, key=sp.count_ops)).replace("_index", "i")


def _described(symbol: sp.Basic) -> str:
    marks = symbol.assumptions0
    signs = {"positive": " > 0", "negative": " < 0", "nonnegative": " ≥ 0", "nonpositive": " ≤ 0"}
    sign = next((text for mark, text in signs.items() if marks.get(mark)), "")
    return f"{'integer ' * bool(marks.get('integer'))}{symbol}{sign}"


def _listed(heading: str, symbols: list[sp.Basic]) -> str:
    names = (_described(symbol).removeprefix("integer ").replace("> 0", "≥ 1") for symbol in symbols)
    return f"{heading} {', '.join(names)}" if symbols else ""


def relations_of(claim: Any) -> Iterator[sp.Rel]:
    """The scalar relations whose conjunction ``claim`` is."""
    if isinstance(claim, BooleanAtom) or type(claim).__name__ == "bool":  # Python's or NumPy's
        raise InputError(
            f"The claim is already {claim}: Python or SymPy decided it before check saw it, perhaps wrongly; "
            "write sp.Eq(lhs, rhs, evaluate=False), or sp.Le(lhs, rhs, evaluate=False), instead."
        )
    if isinstance(claim, sp.And):
        for part in claim.args:
            yield from relations_of(part)
    elif not isinstance(claim, sp.Rel):
        if isinstance(claim, Boolean) and not isinstance(claim, sp.Expr):
            raise UnsupportedError("Only relations and their And are supported; put hypotheses in assume=.")
        raise InputError(f"claim must be a relation such as sp.Eq(lhs, rhs), not {type(claim).__name__}.")
    elif any(side.is_Matrix for side in claim.args):
        yield from _entrywise(claim)
    else:
        yield claim


def _entrywise(claim: sp.Rel) -> Iterator[sp.Rel]:
    shapes = [getattr(side, "shape", ()) for side in claim.args]
    if shapes[0] != shapes[1] or not isinstance(claim, sp.Eq):
        raise InputError(
            f"Matrices are compared with sp.Eq and need one shape, not {shapes[0]} and {shapes[1]}."
        )
    if not all(sp.S(size).is_Integer for size in shapes[0]):
        raise UnsupportedError("A matrix needs a concrete shape; for any size, write one entry with sp.Sum.")
    for left, right in zip(claim.lhs.as_explicit(), claim.rhs.as_explicit(), strict=True):
        yield sp.Eq(left, right, evaluate=False)


def conditions_of(assume: Any) -> tuple[sp.Basic, ...]:
    given = assume if isinstance(assume, Iterable) and not isinstance(assume, str) else [assume]
    conditions: list[sp.Basic] = []
    for item in given:
        if item is False or item is sp.false:
            raise InputError("An assumption is already False, so no point satisfies assume=.")
        if item is not True and item is not sp.true:
            if not isinstance(item, _CONDITIONS):
                raise InputError(f"assume takes relations such as x > 0 or sp.Eq(x, y), not {item!r}.")
            conditions += item.args if isinstance(item, sp.And) else [item]
    return tuple(conditions)


def pose(claim: sp.Rel, stated: tuple[sp.Basic, ...]) -> Problem:
    own, whole = survey([claim]), survey([claim, *stated])
    require_real(whole)
    _require_typed_floats(whole)
    assumptions, rules = [], []
    for condition in stated:
        if is_random(condition):
            raise InputError(f"The assumption {condition} is random; assume= does not condition on masks.")
        found = survey([condition])
        foreign = [s for s in found.structural if s not in own.free and s not in whole.sizes]
        if not foreign:
            assumptions.append(condition)
        elif (rule := as_rule(condition, foreign)) is not None:
            rules.append(rule)
        else:
            raise InputError(
                f"The index {foreign[0]} of the assumption {condition} is not free in the claim, so it stands "
                "for every entry or row; then it must stand by itself, once, in each entry that mentions it."
            )
    for rule in rules:
        if shared := set(rule.indices) & survey(assumptions).free.keys():
            raise InputError(f"The index {shared.pop()} stands for every entry, so it cannot be restricted.")
    for entry in whole.of_type(Bernoulli):
        slots = [sp.Symbol(f"_index{slot}", integer=True) for slot in range(len(entry.indices))]
        rate = entry.func(entry.args[0], sp.Tuple(*slots), entry.args[2]).rate
        used = [slot for slot in slots if rate.has(slot)]
        for bound in (sp.Ge(rate, 0, evaluate=False), sp.Le(rate, 1, evaluate=False)):
            if not used and not rate.is_Rational:
                assumptions.append(bound)
            elif used and (rule := as_rule(bound, used)) is not None:
                rules.append(rule)
    for index in (symbol for symbol in own.free if isinstance(symbol, sp.Idx) and symbol.lower is not None):
        assumptions += sp.Ge(index, index.lower, evaluate=False), sp.Le(index, index.upper, evaluate=False)
    assumptions, rules = list(dict.fromkeys(assumptions)), list(dict.fromkeys(rules))
    require_one_direction(rules)
    found = survey([claim, *assumptions, *(rule.condition for rule in rules)])
    structural = tuple(s for s in found.structural if not any(s in rule.indices for rule in rules))
    return Problem(claim, stated, tuple(assumptions), tuple(rules), found, structural)


def _require_typed_floats(found: Survey) -> None:
    for number in found.of_type(sp.Float):
        text = decimal_text(number)
        if significant_digits(text) > TYPED_DIGITS or rational(text, "A float") != rational(
            number, "A float"
        ):
            raise UnsupportedError(
                f"The float {text.rstrip('0') if 'e' not in text else text} was rounded before check saw it, as "
                "1/3 and 0.1**2 are; write it exactly, as in sp.Rational(1, 3)."
            )

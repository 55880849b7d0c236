"""What the solver is told about functions, in SMT-LIB: ``v`` is the value at ``t``.

A function in ``EXACT`` is defined completely. For the rest these are true bounds, so an answer of "unsat" is
a proof and an answer of "sat" is only a hint.
"""

import sympy as sp

from proofs.evaluate.functions import relu

EXACT = {
    sp.Abs: "(= {v} (ite (< {t} 0) (- {t}) {t}))",
    relu: "(= {v} (ite (< {t} 0) 0 {t}))",
    sp.sign: "(= {v} (ite (< {t} 0) (- 1) (ite (> {t} 0) 1 0)))",
}

_SAME_SIGN = "(= (> {v} 0) (> {t} 0)) (= (< {v} 0) (< {t} 0))"
_SHRINKS = "(= (> {t} 0) (< {v} {t})) (= (< {t} 0) (> {v} {t}))"
_GROWS = "(= (> {t} 0) (> {v} {t})) (= (< {t} 0) (< {v} {t}))"
_BOUNDED = "(< (- 1) {v} 1)"

BOUNDS = {
    sp.exp: "(> {v} 0) (= (= {v} 1) (= {t} 0)) (or (= {t} 0) (and (> {v} (+ 1 {t})) (< (* {v} (- 1 {t})) 1)))"
    " (= (> {t} 0) (> {v} (+ 1 {t} (/ (* {t} {t}) 2))))",
    sp.log: "(= (= {v} 0) (= {t} 1)) (or (= {t} 1) (and (< {v} (- {t} 1)) (> (* {v} {t}) (- {t} 1))))",
    sp.tanh: f"{_SAME_SIGN} {_SHRINKS} {_BOUNDED}",
    sp.sinh: f"{_SAME_SIGN} {_GROWS}",
    sp.cosh: "(>= {v} (+ 1 (/ (* {t} {t}) 2)))",
    sp.asinh: f"{_SAME_SIGN} {_SHRINKS}",
    sp.acosh: "(>= {v} 0)",
    sp.atanh: f"{_SAME_SIGN} {_GROWS}",
    sp.atan: f"{_SAME_SIGN} {_SHRINKS}",
    sp.erf: f"{_SAME_SIGN} {_BOUNDED}",
    sp.erfc: "(< 0 {v} 2) (= (< {v} 1) (> {t} 0)) (= (> {v} 1) (< {t} 0))",
    sp.sin: "(<= (- 1) {v} 1) (<= (* {v} {v}) (* {t} {t}))",
    sp.cos: "(<= (- 1) {v} 1) (>= {v} (- 1 (/ (* {t} {t}) 2)))",
    sp.floor: "(< (- {t} 1) {v}) (<= {v} {t})",
    sp.ceiling: "(<= {t} {v}) (< {v} (+ {t} 1))",
}
"""Each holds on the function's domain."""

DOMAINS = {sp.log: "(> {t} 0)", sp.acosh: "(>= {t} 1)", sp.atanh: "(< (- 1) {t} 1)"}

_INCREASING = "(= (< {s} {t}) (< {u} {v})) (= (< {t} {s}) (< {v} {u}))"
_CONTRACTING = "(= (< {s} {t}) (< (- {v} {u}) (- {t} {s}))) (= (< {t} {s}) (< (- {u} {v}) (- {s} {t})))"

PAIRS = {
    **dict.fromkeys((sp.exp, sp.log, sp.sinh, sp.acosh, sp.atanh, sp.erf), _INCREASING),
    **dict.fromkeys((sp.tanh, sp.asinh, sp.atan), f"{_INCREASING} {_CONTRACTING}"),
    sp.erfc: "(= (< {s} {t}) (> {u} {v})) (= (< {t} {s}) (> {v} {u}))",
}
"""How the values ``u`` and ``v`` at two points ``s`` and ``t`` of the domain compare."""

IN_EXPONENTIALS = {
    sp.sinh: "(= (* 2 {v} {e}) (- (* {e} {e}) 1))",
    sp.cosh: "(= (* 2 {v} {e}) (+ (* {e} {e}) 1))",
    sp.tanh: "(= (* {v} (+ (* {e} {e}) 1)) (- (* {e} {e}) 1))",
}
"""With ``e`` for exp(t)."""

POWER = (
    "(=> (> {b} 0) (> {v} 0)) (=> (= {t} 0) (= {v} 1)) (=> (= {t} 1) (= {v} {b}))"
    " (=> (and (>= {t} 0) (<= 0 {b} 1)) (<= 0 {v} 1)) (=> (and (>= {t} 1) (<= 0 {b} 1)) (<= {v} {b}))"
    " (=> (and (>= {t} 0) (>= {b} 1)) (>= {v} 1))"
    " (=> (and (>= {t} 1) (>= {b} 0)) (>= {v} (+ 1 (* {t} (- {b} 1)))))"
)
"""For ``v`` equal to ``b`` to the power ``t``."""

"""The small changes that are made to a piece of syntax."""

import ast
import copy
import re
from typing import NamedTuple

_OPERATORS = {
    ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Add, ast.Div: ast.Mult, ast.FloorDiv: ast.Mult,
    ast.Pow: ast.Mult, ast.Mod: ast.FloorDiv, ast.BitAnd: ast.BitOr, ast.BitOr: ast.BitAnd,
    ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt, ast.Eq: ast.NotEq, ast.NotEq: ast.Eq,
    ast.In: ast.NotIn, ast.NotIn: ast.In, ast.Is: ast.IsNot, ast.IsNot: ast.Is,
}  # fmt: skip
_PAIRS = [
    ("all", "any"), ("min", "max"), ("low", "high"), ("lower", "upper"), ("abs_lower", "abs_upper"),
    ("<", "<="), (">", ">="), ("==", "!="),
]  # fmt: skip
_OPPOSITES = dict(_PAIRS) | {second: first for first, second in _PAIRS}
_SMT_ORDER = re.compile(r"(?<=\()[<>]=?(?= )")


class Change(NamedTuple):
    """``replacement`` stands in for a node. To a reader, ``part`` of that node ``becomes`` something else."""

    replacement: ast.AST
    part: ast.AST
    becomes: str


def changes(node, parent):
    for replacement, dropped in _shortened(node, parent):
        yield Change(replacement, dropped, "nothing")
    for replacement, becomes in _swapped(node):
        yield Change(replacement, node, becomes)
    is_branch = isinstance(parent, ast.If | ast.IfExp) and node is parent.test
    if is_branch:
        yield Change(_forced(node, False), node, "False")
    if (is_branch or node in getattr(parent, "ifs", ())) and not isinstance(node, ast.BoolOp):
        yield Change(_forced(node, True), node, "True")


def _with(node, **fields):
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _forced(condition, truth):
    if any(isinstance(part, ast.NamedExpr) for part in ast.walk(condition)):  # which must still bind its name
        return ast.BoolOp(ast.Or() if truth else ast.And(), [condition, ast.Constant(truth)])
    return ast.Constant(truth)


def _shortened(node, parent):
    if isinstance(node, ast.BoolOp):
        for dropped in node.values:
            kept = [value for value in node.values if value is not dropped]
            yield _with(node, values=kept) if len(kept) > 1 else kept[0], dropped
    elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitOr):
        yield from ((node.left, node.right), (node.right, node.left))
    elif isinstance(node, ast.Tuple) and _lists_alternatives(node, parent):
        for dropped in node.elts:
            yield _with(node, elts=[element for element in node.elts if element is not dropped]), dropped
    elif isinstance(node, ast.Break | ast.Continue) or (
        isinstance(node, ast.Expr) and not isinstance(node.value, ast.Constant)
    ):
        yield ast.Pass(), node


def _lists_alternatives(node, parent):
    if isinstance(parent, ast.Assign):
        names = all(isinstance(element, ast.Name | ast.Attribute) for element in node.elts)
        return names and isinstance(parent.targets[0], ast.Name)
    if isinstance(parent, ast.Compare):
        return isinstance(parent.ops[0], ast.In | ast.NotIn) and node is not parent.left
    return isinstance(parent, ast.Call) and getattr(parent.func, "id", None) == "isinstance"


def _swapped(node):
    if isinstance(node, ast.AugAssign) or (
        isinstance(node, ast.BinOp) and not isinstance(node.op, ast.BitOr)
    ):
        if operator := _OPERATORS.get(type(node.op)):
            yield _with(node, op=operator()), operator.__name__
    elif isinstance(node, ast.UnaryOp):
        yield node.operand, f"no {type(node.op).__name__}"
    elif isinstance(node, ast.Compare):
        for swapped in range(len(node.ops)):
            ops = [_OPERATORS[type(op)]() if at == swapped else op for at, op in enumerate(node.ops)]
            yield _with(node, ops=ops), ", ".join(type(op).__name__ for op in ops)
    elif isinstance(node, ast.Name) and node.id in ("all", "any", "min", "max"):
        yield _with(node, id=_OPPOSITES[node.id]), _OPPOSITES[node.id]
    elif isinstance(node, ast.Attribute) and node.attr in _OPPOSITES:
        yield _with(node, attr=_OPPOSITES[node.attr]), _OPPOSITES[node.attr]
    elif isinstance(node, ast.Constant):
        yield from ((ast.Constant(value), becomes) for value, becomes in _other_values(node.value))


def _other_values(value):
    if isinstance(value, int):
        other = not value if isinstance(value, bool) else value + 1
        yield other, str(other)
    elif isinstance(value, str):
        if value in _OPPOSITES and not value.isidentifier():
            yield _OPPOSITES[value], _OPPOSITES[value]
        for order in _SMT_ORDER.finditer(value):
            rest = _OPPOSITES[order[0]] + value[order.end() :]
            yield value[: order.start()] + rest, f"({rest[:16]}"

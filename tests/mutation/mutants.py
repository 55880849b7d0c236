"""Small wrong versions of a source file's functions."""

import ast
import copy
import functools
import gc
import types
from dataclasses import dataclass
from pathlib import Path

_SWAPS = {
    ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Add, ast.And: ast.Or, ast.Or: ast.And,
    ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt, ast.Eq: ast.NotEq, ast.NotEq: ast.Eq,
}  # fmt: skip
_OPPOSITES = {"all": "any", "any": "all", "min": "max", "max": "min"}
_ACCOUNTING = {"spend", "work_limit"}


@dataclass(frozen=True)
class Mutant:
    path: Path
    position: int
    variant: int
    lines: range
    label: str


def _variants(node):
    """Nodes that could stand in place of ``node``."""
    changed = copy.copy(node)
    if isinstance(node, ast.BoolOp):  # each condition of a guard must matter
        for dropped in node.values:
            kept = [value for value in node.values if value is not dropped]
            yield ast.BoolOp(node.op, kept) if len(kept) > 1 else kept[0]
    elif isinstance(node, ast.BinOp | ast.AugAssign) and type(node.op) in _SWAPS:
        changed.op = _SWAPS[type(node.op)]()
        yield changed
    elif isinstance(node, ast.Compare) and type(node.ops[-1]) in _SWAPS:
        changed.ops = [*node.ops[:-1], _SWAPS[type(node.ops[-1])]()]
        yield changed
    elif isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not | ast.USub):
        yield node.operand
    elif isinstance(node, ast.Constant) and isinstance(node.value, int):
        yield ast.Constant(not node.value if isinstance(node.value, bool) else node.value + 1)
    elif isinstance(node, ast.Name) and node.id in _OPPOSITES:
        yield ast.Name(_OPPOSITES[node.id], ast.Load())
    elif isinstance(node, ast.If | ast.IfExp) and not any(
        isinstance(n, ast.NamedExpr) for n in ast.walk(node.test)
    ):
        changed.test = ast.Constant(False)
        yield changed
    elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call) and not _is_accounting(node.value):
        yield ast.Pass()


def _is_accounting(node):
    return isinstance(node, ast.Call) and getattr(node.func, "id", None) in _ACCOUNTING


def _sites(node, statement=None):
    """Each node inside a function's body, with the statement that holds it. Messages and budgets are left alone."""
    if _is_accounting(node) or isinstance(node, ast.Raise):
        return
    if statement is not None:
        yield node, statement
    is_function = isinstance(node, ast.FunctionDef)
    for child in node.body if is_function else ast.iter_child_nodes(node):
        starts_statement = isinstance(child, ast.stmt) and (is_function or statement is not None)
        yield from _sites(child, child if starts_statement else statement)


def _first_line(node):
    return ast.unparse(node).splitlines()[0][:70]


def mutants_of(path):
    for position, (node, statement) in enumerate(_sites(ast.parse(path.read_text()))):
        for variant, changed in enumerate(_variants(node)):
            label = f"{path}:{node.lineno}:{node.col_offset} {_first_line(node)} → {_first_line(changed)}"
            yield Mutant(path, position, variant, range(statement.lineno, node.end_lineno + 1), label)


@functools.cache
def loaded(path):
    """The file's live functions, and the caches that hold their results."""
    filename = str(path.resolve())
    functions = [item for item in gc.get_objects() if type(item) is types.FunctionType]
    own = [f for f in functions if f.__code__.co_filename == filename and "<" not in f.__code__.co_qualname]
    caches = [item for item in gc.get_objects() if type(item) is type(loaded) and item.__wrapped__ in own]
    return own, caches


def install(mutant):
    """Swaps the code of the loaded functions, in this process only."""
    tree = ast.parse(mutant.path.read_text())
    target = list(_sites(tree))[mutant.position][0]

    class Swap(ast.NodeTransformer):
        def visit(self, node):
            if node is target:
                return ast.copy_location(list(_variants(node))[mutant.variant], node)
            return self.generic_visit(node)

    filename = str(mutant.path.resolve())
    pending, codes = [compile(ast.fix_missing_locations(Swap().visit(tree)), filename, "exec")], {}
    while pending:
        code = pending.pop()
        codes[code.co_qualname] = code
        pending += [inner for inner in code.co_consts if isinstance(inner, types.CodeType)]
    functions, caches = loaded(mutant.path)
    for function in functions:
        function.__code__ = codes[function.__code__.co_qualname]
    for cache in caches:
        cache.cache_clear()

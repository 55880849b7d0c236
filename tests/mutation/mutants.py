"""Every mutant of a source file, under a name that outlives edits elsewhere in the file."""

import ast
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from tests.mutation.operators import changes

_CONTEXT = 24
_NOT_RUN = ("annotation", "returns", "decorator_list", "bases")


@dataclass(frozen=True)
class Mutant:
    """``ancestors`` leads from the module down to ``node``, which ``replacement`` stands in for."""

    path: Path
    name: str
    ancestors: tuple[ast.AST, ...]
    node: ast.AST
    replacement: ast.AST

    @property
    def label(self):
        return f"{self.path.as_posix()} {self.name}"

    @property
    def statement(self):
        return next(node for node in (self.node, *self.ancestors[::-1]) if isinstance(node, ast.stmt))

    @property
    def lines_that_read_it(self):
        """For a change to a constant."""
        changed = names_in(self.statement, ast.Store) if self.function is None else ()
        return {node.lineno for node in ast.walk(self.ancestors[0]) if getattr(node, "id", None) in changed}

    @property
    def function(self):
        """The outermost function whose body holds the change. None for a constant or a default."""
        outer = (node for node in self.ancestors if isinstance(node, ast.FunctionDef))
        return next((function for function in outer if function is not self.statement), None)


def sources(roots):
    return [path for root in roots for path in (sorted(root.rglob("*.py")) or [root])]


def mutants_of(path):
    seen = Counter()
    for ancestors, node in _sites(ast.parse(path.read_text(encoding="utf-8"))):
        for change in changes(node, ancestors[-1]):
            name = f"{_scope(ancestors)}: {_described(ancestors, node, change)}"
            seen[name] += 1
            name += f" #{seen[name]}" * (seen[name] > 1)
            yield Mutant(path, name, ancestors, node, change.replacement)


def swap(parent, old, new):
    for field, value in ast.iter_fields(parent):
        if value is old:
            setattr(parent, field, new)
        elif isinstance(value, list):
            value[:] = [new if item is old else item for item in value]


def names_in(statement, use):
    return {
        node.id for node in ast.walk(statement) if isinstance(node, ast.Name) and isinstance(node.ctx, use)
    }


def _sites(parent, ancestors=()):
    ancestors = (*ancestors, parent)
    for field, value in ast.iter_fields(parent):
        for node in () if field in _NOT_RUN else value if isinstance(value, list) else [value]:
            if isinstance(node, ast.AST) and not _is_left_alone(node, parent):
                yield ancestors, node
                yield from _sites(node, ancestors)


def _is_left_alone(node, parent):
    """Error messages, the prices of steps, and the options of ``zip`` and of a dataclass's fields."""
    is_price = isinstance(node, ast.Expr) and ast.unparse(node).startswith("spend(")
    is_option = isinstance(node, ast.keyword) and ast.unparse(getattr(parent, "func", node)) in (
        "zip",
        "field",
    )
    return isinstance(node, ast.Raise) or is_price or is_option


def _scope(ancestors):
    names = [node.name for node in ancestors if isinstance(node, ast.FunctionDef | ast.ClassDef)]
    return names[-1] if names else "module"


def _described(ancestors, node, change):
    """As «before → after», with a little of the code on either side."""
    root = next(part for part in (*ancestors, node) if not isinstance(getattr(part, "body", None), list))
    head = tail = ""
    if root is not change.part:
        parent = next(part for part in ast.walk(root) if change.part in ast.iter_child_nodes(part))
        marker = ast.Constant("¤") if isinstance(parent, ast.JoinedStr) else ast.Name("¤")
        swap(parent, change.part, marker)
        head, _, tail = _written(root).partition("¤")
        swap(parent, marker, change.part)
    before = _written(change.part)
    if len(before) > 2 * _CONTEXT:
        before = f"{before[:_CONTEXT]}…{before[-_CONTEXT:]}"
    return f"{head[-_CONTEXT:]}«{before} → {change.becomes}»{tail[: _CONTEXT // 2]}".strip()


def _written(node):
    """With one kind of quote, since Python's versions choose them differently."""
    return re.sub("['\"]+", "'", ast.unparse(node))

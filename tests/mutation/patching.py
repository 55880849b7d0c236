"""Putting a mutant in place of the code that is already loaded, in this process only."""

import ast
import dataclasses
import enum
import functools
import gc
import importlib
import inspect
import sys
import types

from tests.mutation.mutants import names_in, swap


def module_of(path):
    return importlib.import_module(".".join(path.with_suffix("").parts).removesuffix(".__init__"))


@functools.cache
def loaded(path):
    """The file's live functions, and the caches that hold their results."""
    filename, everything = module_of(path).__file__, gc.get_objects()
    functions = [item for item in everything if type(item) is types.FunctionType]
    own = [f for f in functions if f.__code__.co_filename == filename]
    caches = [item for item in everything if type(item) is type(loaded) and item.__wrapped__ in own]
    return own, caches


def install(mutant):
    """False if the module could not even be imported with this change."""
    if mutant.function is not None and "super()" in ast.unparse(mutant.function):
        mutant.function.body += ast.parse("super").body  # or the new code might not fit the old closure
    replacement = ast.fix_missing_locations(ast.copy_location(mutant.replacement, mutant.node))
    swap(mutant.ancestors[-1], mutant.node, replacement)
    module, (functions, caches) = module_of(mutant.path), loaded(mutant.path)
    tree, outermost = mutant.ancestors[:2]
    if mutant.function is not None:
        _replace_code(outermost, module, functions)
    elif isinstance(outermost, ast.ClassDef) and not isinstance(mutant.statement, ast.FunctionDef):
        _replace_attribute(mutant.statement, outermost, module)
    try:
        _recompute_constants(outermost, tree, module)
    except (ArithmeticError, LookupError, TypeError, ValueError):
        return False
    if mutant.function is None:
        _recompute_defaults(tree, module, functions)
    for cache in caches:
        cache.cache_clear()
    return True


def _compiled(statement, module):
    return compile(ast.Module([statement], []), module.__file__, "exec")


def _value(expression, module):
    return eval(compile(ast.Expression(expression), module.__file__, "eval"), vars(module))


def _replace_code(definition, module, functions):
    pending, codes = [_compiled(definition, module)], {}
    while pending:
        code = pending.pop()
        codes[_identity(code)] = code
        pending += [inner for inner in code.co_consts if isinstance(inner, types.CodeType)]
    for function in functions:
        function.__code__ = codes.get(_identity(function.__code__), function.__code__)


def _identity(code):
    return code.co_qualname, code.co_firstlineno, code.co_freevars


def _recompute_defaults(tree, module, functions):
    definitions = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
    by_line = {(node.decorator_list or [node])[0].lineno: node.args for node in definitions}
    for function in functions:
        if arguments := by_line.get(function.__code__.co_firstlineno):
            keywords = zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True)
            function.__defaults__ = tuple(_value(default, module) for default in arguments.defaults)
            function.__kwdefaults__ = {
                key.arg: _value(default, module) for key, default in keywords if default
            }


def _replace_attribute(statement, definition, module):
    owner = getattr(module, definition.name)
    [name], value = names_in(statement, ast.Store), _value(statement.value, module)
    if issubclass(owner, enum.Enum):
        exec(_compiled(definition, module), vars(module))
    elif not dataclasses.is_dataclass(owner):
        for kind in (owner, *owner.__subclasses__()):  # SymPy copies marks into each subclass
            setattr(kind, name, value)
    else:
        defaults = owner.__init__.__defaults__
        fields = zip(dataclasses.fields(owner)[-len(defaults) :], defaults, strict=True)
        owner.__init__.__defaults__ = tuple(value if field.name == name else old for field, old in fields)


def _recompute_constants(statement, tree, module):
    """Those that depend on the statement, and the copies of them that other modules imported."""
    before, changed = dict(vars(module)), {statement.name} if hasattr(statement, "name") else set()
    for later in tree.body[tree.body.index(statement) :]:
        if isinstance(later, ast.Assign | ast.AnnAssign) and (
            later is statement or changed & names_in(later, ast.Load)
        ):
            exec(_compiled(later, module), vars(module))
            changed |= names_in(later, ast.Store) & before.keys()
    packages = module.__name__.partition(".")[0], "tests"
    for other in (other for name, other in sys.modules.items() if name.partition(".")[0] in packages):
        for name in changed:
            if vars(other).get(name) is before[name] and _imports_from(other, module):
                setattr(other, name, getattr(module, name))


def _imports_from(importer, module):
    """Equal small integers are one object, even in modules that know nothing of each other."""
    return f"from {module.__name__} import" in inspect.getsource(importer)

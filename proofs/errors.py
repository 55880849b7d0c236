"""Every exception that the package raises on purpose."""


class ProofsError(Exception):
    """The base class. The message is one sentence, fit to show to a user."""


class InputError(ProofsError, ValueError):
    """An argument or a file is wrong; the message names it."""


class LimitError(ProofsError):
    """The job is past a stated limit of size; the message says what would fit."""


class UnsupportedError(ProofsError):
    """An expression is outside what a method handles; the message names the part."""


class UndefinedError(ProofsError, ArithmeticError):
    """An expression has no real value at the point asked for."""


class PrecisionError(ProofsError, ArithmeticError):
    """The working precision was too low to settle a comparison."""


class InconclusiveError(ProofsError, TypeError):
    """A verdict that is neither proved nor refuted was used as a truth value."""


class MissingExtraError(ProofsError, ImportError):
    """An optional dependency is not installed."""

    @classmethod
    def needed_for(cls, job: str, extra: str) -> "MissingExtraError":
        return cls(
            f'{job} needs the "{extra}" extra: run pip install ".[{extra}]" in the dropout-proofs checkout.'
        )

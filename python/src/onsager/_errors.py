"""The engine's failures as Python exceptions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NoReturn

if TYPE_CHECKING:
    from ._results import Result


class OnsagerError(Exception):
    """Any failure. If it has a place in a program, the traceback ends there."""

    filename: str | None = None
    lineno: int | None = None


class ProgramError(OnsagerError, ValueError):
    """A mistake in a program, its parameters or its data."""


class UsageError(OnsagerError, ValueError):
    """A bad option, or a study that cannot be done as asked."""


class NumericalFailure(OnsagerError, ArithmeticError):
    """An overflow, a NaN or an ill-posed argmin. `before` holds the steps before it, if the run got that far."""

    before: Result | None = None


class InsufficientMemory(OnsagerError, MemoryError):
    """The run needs more memory than it may use."""


class EngineError(OnsagerError, RuntimeError):
    """The Java engine could not start, or has died. The next call starts another."""


_KINDS = {"program": ProgramError, "usage": UsageError, "numerical": NumericalFailure, "memory": InsufficientMemory}


def raise_failure(failure: dict[str, Any], filename: str | None, before: Result | None = None) -> NoReturn:
    error = _KINDS.get(failure["kind"], OnsagerError)(failure["message"])
    if isinstance(error, NumericalFailure):
        error.before = before
    if filename is not None and "line" in failure:
        error.filename, error.lineno = filename, failure["line"]
        # Raising from code that is compiled for that line gives the traceback a frame there, which tools can open.
        code = compile("raise error", filename, "exec")
        exec(code.replace(co_firstlineno=failure["line"], co_name="<model>"), {"error": error})
    raise error

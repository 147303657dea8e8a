"""Predict, simulate and couple iterative algorithms on random matrices, on a Java engine that stays warm."""

from ._client import examples, shutdown
from ._errors import EngineError, InsufficientMemory, NumericalFailure, OnsagerError, ProgramError, UsageError
from ._model import Model, model
from ._results import Boundary, Part, Result, Sweep, Threshold

__all__ = [
    "Boundary",
    "EngineError",
    "InsufficientMemory",
    "Model",
    "NumericalFailure",
    "OnsagerError",
    "Part",
    "ProgramError",
    "Result",
    "Sweep",
    "Threshold",
    "UsageError",
    "examples",
    "model",
    "shutdown",
]

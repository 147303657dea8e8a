"""A program with some of its parameters and data, and the commands that run it."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _client, _source
from ._errors import ProgramError, UsageError, raise_failure
from ._progress import ProgressLine, is_watched
from ._results import Boundary, Result, Sweep, Threshold


def model(program: str | os.PathLike[str] | Callable[..., object]) -> Model:
    """A model from a function (as a decorator), a file, an example's name, or program text."""
    return Model(_source.read(program))


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A program. Calling it sets parameters and data, and gives a new model.

    The options of each command are those of the command line, without their dashes: `trials=10`, `matrix="lazy"`,
    `seed=2`. `progress` may be True, False, or a function of a phase and a fraction.
    """

    _source: _source.Source
    _settings: Mapping[str, float] = field(default_factory=dict)
    _data: Mapping[str, NDArray[Any]] = field(default_factory=dict)

    def __call__(self, /, *in_order: ArrayLike, **by_name: ArrayLike) -> Model:
        names = self._source.arguments
        if len(in_order) > len(names) or by_name.keys() & set(names[: len(in_order)]):
            raise TypeError(f"{self._source.name} takes ({', '.join(names)}) in order, each once, or values by name")
        settings, data = dict(self._settings), dict(self._data)
        for name, value in (dict(zip(names, in_order, strict=False)) | by_name).items():
            array = _real(name, value)
            if names and (name not in names or (name in self._source.data) != (array.ndim > 0)):
                kind = "an array" if name in self._source.data else "one number" if name in names else "no value"
                raise ProgramError(f"{self._source.name}({', '.join(names)}) takes {kind} for {name}")
            if array.ndim:
                data[name] = array
            else:
                settings[name] = float(array)
        return replace(self, _settings=settings, _data=data)

    def __repr__(self) -> str:
        given = [f"{name}={value:g}" for name, value in self._settings.items()]
        given += [f"{name}=<array {array.shape}>" for name, array in self._data.items()]
        return f"<onsager model {self._source.name}({', '.join(given)})>"

    def predict(self, **options: Any) -> Result:
        """The state evolution."""
        return self._run("predict", options)

    def simulate(self, **options: Any) -> Result:
        """The method on random matrices, beside its prediction. `save=True` keeps the first trial's arrays."""
        return self._run("simulate", options)

    def couple(self, **options: Any) -> Result:
        """A simulation, with its distance from the coupled comparison process. `compare` takes a dict."""
        return self._run("couple", options)

    def sweep(self, **grid_and_options: Any) -> Sweep:
        """A run at each point of a grid: a keyword with several values is a parameter. With `out`, it can resume."""
        options = _with_axes(grid_and_options, lambda _: "over")
        if options.get("out") is not None:
            return Sweep(self._call("sweep", options))
        with tempfile.TemporaryDirectory(prefix="onsager-", ignore_cleanup_errors=True) as folder:
            return Sweep(self._call("sweep", {**options, "out": folder}, reports=False))

    def threshold(self, *, where: str, **interval_and_options: Any) -> Threshold:
        """Where a condition changes, for the parameter that is given as a tuple (low, high)."""
        options = _with_axes(interval_and_options, lambda value: "over" if isinstance(value, tuple) else "for")
        if "for" in options:
            raise UsageError("threshold takes one interval, as a tuple (low, high); boundary varies a second parameter")
        return Threshold(self._call("threshold", {**_with_interval(options), "where": where}))

    def boundary(self, *, where: str, **intervals_and_options: Any) -> Boundary:
        """A threshold of the parameter that is given as a tuple (low, high), for each value in a list of another."""
        options = _with_axes(intervals_and_options, lambda value: "over" if isinstance(value, tuple) else "for")
        if "for" not in options:
            raise UsageError("boundary needs a list of values for a second parameter")
        return Boundary(self._call("threshold", {**_with_interval(options), "where": where}))

    def _run(self, command: str, options: dict[str, Any]) -> Result:
        in_memory = command != "predict" and options.get("out") is None and bool(options.pop("save", False))
        answer = self._call(command, options, in_memory)
        for name in answer["result"].get("arrays", {}):
            answer["arrays"][name.removesuffix(".npy")] = np.load(Path(options["out"], name))
        return Result(answer)

    def _call(self, command: str, options: dict[str, Any], arrays: bool = False, reports: bool = True) -> Any:
        source = self._source
        if missing := [name for name in source.data if name not in self._data]:
            raise ProgramError(
                f"{source.name} needs data for {', '.join(missing)}, as in {source.name}({missing[0]}=…)"
            )
        progress = options.pop("progress", None)
        line = ProgressLine(is_watched() if progress is None else progress is True)
        arguments = [command, *_words({"set": self._settings, **options}), "--", source.name]
        request = {"arguments": arguments, "program": source.program, "reports": reports}
        try:
            answer = _client.call(request, self._data, arrays, progress if callable(progress) else line)
        finally:
            line.close()
        if "error" in answer:
            has_steps = "tracks" in answer.get("result", {})
            raise_failure(answer["error"], source.filename, Result(answer) if has_steps else None)
        return answer


def _real(name: str, value: object) -> NDArray[Any]:
    if np.ma.is_masked(value):
        raise ProgramError(f"{name} has masked entries; fill them or leave them out")
    array = np.asarray(value)
    if array.dtype == object and not any(isinstance(entry, str | bytes) for entry in array.flat):
        # Such are pandas's nullable and mixed columns.
        try:
            return array.astype(np.float64)
        except (TypeError, ValueError) as error:
            raise ProgramError(f"{name} holds something that is not a real number: {error}") from None
    if array.dtype.kind not in "biuf":
        raise ProgramError(f"{name} must hold real numbers, not {array.dtype}")
    return array


def _with_axes(keywords: Mapping[str, Any], option_for: Callable[[object], str]) -> dict[str, Any]:
    """Moves each keyword that has several values under an option that takes NAME=VALUES."""
    options: dict[str, Any] = {}
    for name, value in keywords.items():
        if isinstance(value, Iterable) and not isinstance(value, str) and name != "lipschitz":
            options.setdefault(option_for(value), {})[name] = list(value)
        else:
            options[name] = value
    return options


def _with_interval(options: dict[str, Any]) -> dict[str, Any]:
    ends = options.get("over", {})
    return {**options, "over": {name: ":".join(map(_text, both)) for name, both in ends.items()}}


def _words(options: Mapping[str, Any]) -> list[str]:
    words = []
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if isinstance(value, Mapping):
            words += [f"{flag}={key}={_text(item)}" for key, item in value.items()]
        elif isinstance(value, bool | np.bool_):
            words += [flag] if value else []
        elif value is not None:
            words.append(f"{flag}={_text(value)}")
    return words


def _text(value: object) -> str:
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, Iterable) and not isinstance(value, str):
        return ",".join(map(_text, value))
    return str(value.item() if isinstance(value, np.generic) else value)

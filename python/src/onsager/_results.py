"""The engine's JSON documents, with series as NumPy arrays. Their keys are those of the command line's `--json`."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _plots

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

_Row = dict[str, Any]

# A notebook shows this many rows from each end of a longer table.
_END_ROWS = 15


class Part:
    """A part of a result. Each key is an attribute, and a withheld number is NaN."""

    def __init__(self, fields: Mapping[str, Any]) -> None:
        self.json = fields

    def __getattr__(self, key: str) -> Any:
        fields = self.__dict__.get("json", {})
        if key not in fields:
            raise AttributeError(f"there is no {key} here; there are {', '.join(fields)}")
        return _converted(fields[key])

    def __getitem__(self, key: str) -> Any:
        return _converted(self.json[key])

    def __iter__(self) -> Iterator[str]:
        return iter(self.json)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.json]

    def __repr__(self) -> str:
        return f"<{', '.join(self.json)}>"


def _converted(value: Any) -> Any:
    if isinstance(value, dict):
        return Part(value)
    if not isinstance(value, list) or not value or isinstance(value[0], str):
        return value
    if isinstance(value[0], dict):
        return [Part(item) for item in value]
    return np.array(value, dtype=bool if isinstance(value[0], bool) else np.float64)


class _Document(Part):
    def __init__(self, answer: Mapping[str, Any]) -> None:
        super().__init__(answer["result"])
        self._table = str(answer.get("table", ""))

    def to_pandas(self) -> DataFrame:
        """A tidy table, with one row for each point, track and step."""
        import pandas

        return pandas.DataFrame(self._rows())

    def __repr__(self) -> str:
        return self._table or super().__repr__()

    def _rows(self) -> list[_Row]:
        raise NotImplementedError

    def _repr_html_(self) -> str:
        rows = self._rows()
        columns = list(dict.fromkeys(key for row in rows for key in row))
        if len(rows) > 2 * _END_ROWS:
            rows = [*rows[:_END_ROWS], dict.fromkeys(columns, "…"), *rows[-_END_ROWS:]]
        lines = ["".join(f"<th>{html.escape(column)}</th>" for column in columns)]
        lines += ["".join(f"<td>{_cell(row.get(column))}</td>" for column in columns) for row in rows]
        notes = "".join(f"<p>{html.escape(note)}</p>" for note in self.json.get("notes", []))
        return "<table>" + "".join(f"<tr>{line}</tr>" for line in lines) + "</table>" + notes


def _cell(value: object) -> str:
    return "" if value is None else f"{value:.6g}" if isinstance(value, float) else html.escape(str(value))


def _beside(parameters: Mapping[str, Any], row: _Row) -> _Row:
    """A parameter with the name of a column gets a prefix, as in sweep.csv."""
    return {(f"param.{name}" if name in row else name): value for name, value in parameters.items()} | row


class Result(_Document):
    """One run. `result["name"]` is a scalar track, a vector track's coupling error, a correlation or a distribution.

    A tracked list Q is there entry by entry, as `result["Q[0][1]"]`, and whole, with arrays indexed [step, 0, 1].
    """

    def __init__(self, answer: Mapping[str, Any]) -> None:
        super().__init__(answer)
        self.arrays: dict[str, NDArray[np.float64]] = answer.get("arrays", {})

    def __getitem__(self, track: str) -> Part:
        parts = [self.json.get(part, {}) for part in ("tracks", "coupling", "correlations", "distributions")]
        for part in parts:
            if track in part:
                return Part(part[track])
        if entries := self._entries(track):
            return Part(_stacked({indices: self[name].json for indices, name in entries.items()}))
        raise KeyError(f"there is no track {track!r}; there are {', '.join(name for part in parts for name in part)}")

    def __iter__(self) -> Iterator[str]:
        return iter([*self.json.get("tracks", {}), *self.json.get("coupling", {})])

    def plot(self, track: str | None = None, ax: Axes | None = None) -> Axes:
        """Draws a track, by default the first, against its steps. A tracked list gets a curve for each entry."""
        name = next(iter(self), "") if track is None else track
        for entry in self._entries(name).values() or [name]:
            series = self[entry].json
            if entry not in self:
                raise KeyError(f"{name} is no track; use plot_correlation or plot_distribution")
            steps = range(1, 1 + max(len(value) for value in series.values() if isinstance(value, list)))
            ax = _plots.draw(ax, steps, series, "step", name, "" if entry == name else entry)
        assert ax is not None
        return ax

    def plot_correlation(self, name: str, waiting: Sequence[int] = (), ax: Axes | None = None) -> Axes:
        """Draws a correlation as a heat map, or against the lag for some waiting times, which are steps from 1."""
        return _plots.correlation(ax, self.json["correlations"][name], name, waiting)

    def plot_distribution(self, name: str, step: int | None = None, ax: Axes | None = None) -> Axes:
        """Draws a histogram and its atoms against the predicted law, by default at the last step."""
        return _plots.distribution(ax, self.json["distributions"][name], name, step)

    def _entries(self, name: str) -> dict[tuple[int, ...], str]:
        """The tracks of a tracked list, by their indices."""
        pattern = re.compile(re.escape(name) + r"((?:\[\d+\])+)")
        matches = filter(None, map(pattern.fullmatch, self))
        return {tuple(map(int, re.findall(r"\d+", match[1]))): match[0] for match in matches}

    def _rows(self) -> list[_Row]:
        rows = []
        for name in self:
            prefix = "" if name in self.json.get("tracks", {}) else "coupling_"
            series = {prefix + key: value for key, value in self[name].json.items() if isinstance(value, list)}
            for step, values in enumerate(zip(*series.values(), strict=True), 1):
                rows.append({"track": name, "step": step, **dict(zip(series, values, strict=True))})
        return rows


def _stacked(entries: Mapping[tuple[int, ...], Mapping[str, Any]]) -> dict[str, Any]:
    """The entries' series as one array for each key. A ragged list is padded with NaN."""
    shape = [1 + max(place) for place in zip_longest(*entries, fillvalue=0)]
    arrays = {}
    for key in ("predicted", "predicted_se", "simulated", "simulated_se", "error", "error_se"):
        series = {indices: entry[key] for indices, entry in entries.items() if key in entry}
        if series:
            arrays[key] = np.full((max(map(len, series.values())), *shape), np.nan)
            for indices, values in series.items():
                place = indices + (0,) * (len(shape) - len(indices))
                np.moveaxis(arrays[key], 0, -1)[place][: len(values)] = np.array(values, dtype=np.float64)
    return arrays


class Sweep(_Document):
    """A run at each point of a grid. A point whose `status` is "diverged" has a `failure` and no tracks."""

    @property
    def points(self) -> list[Result]:
        return [Result({"result": point}) for point in self.json["points"]]

    def plot(self, track: str, ax: Axes | None = None) -> Axes:
        """Draws a track's last value against the first parameter, with a curve for each value of the others."""
        across, *others = self.json["over"]
        curves: dict[str, list[tuple[float, Mapping[str, Any]]]] = {}
        for point in self.points:
            label = ", ".join(f"{name}={point.params[name]:g}" for name in others)
            series = point[track].json if point.status == "ok" else {}
            curves.setdefault(label, []).append((point.params[across], series))
        for label, found in curves.items():
            found.sort(key=lambda pair: pair[0])
            keys = {key for _, series in found for key, value in series.items() if isinstance(value, list)}
            last = {key: [series.get(key, [None])[-1] for _, series in found] for key in keys}
            ax = _plots.draw(ax, [x for x, _ in found], last, across, f"last {track}", label)
        assert ax is not None
        return ax

    def _rows(self) -> list[_Row]:
        return [
            _beside({name: point.params[name] for name in self.json["over"]}, {**row, "status": point.status})
            for point in self.points
            for row in point._rows() or [{"track": None, "step": None}]
        ]


class Threshold(_Document):
    """Where a condition changes: `threshold` and `error`."""

    def _rows(self) -> list[_Row]:
        return [{key: self.json[key] for key in ("parameter", "threshold", "error", "where", "holds")}]


class Boundary(_Document):
    """A threshold for each value of a second parameter."""

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draws the thresholds against the second parameter."""
        across = self.json["for"]
        points = sorted(self.json["points"], key=lambda point: point["params"][across])
        series = {"predicted": [p["threshold"] for p in points], "predicted_se": [p["error"] for p in points]}
        return _plots.draw(ax, [point["params"][across] for point in points], series, across, self.json["parameter"])

    def _rows(self) -> list[_Row]:
        across = self.json["for"]
        return [
            _beside({across: point["params"][across]}, {key: point[key] for key in ("threshold", "error", "status")})
            for point in self.json["points"]
        ]

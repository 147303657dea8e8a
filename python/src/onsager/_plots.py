"""Series on a Matplotlib axis: a prediction as a line in its error band, and measurements as points."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def draw(
    ax: Axes | None, x: Sequence[float], series: Mapping[str, Any], x_name: str, y_name: str, label: str = ""
) -> Axes:
    ax = _axes(ax)
    values = {key: np.array(value, dtype=np.float64) for key, value in series.items() if isinstance(value, list)}
    colour = None
    if "predicted" in values:
        line, error = values["predicted"], values["predicted_se"]
        colour = ax.plot(x, line, label=_plain(label) or "prediction")[0].get_color()
        ax.fill_between(x, line - error, line + error, color=colour, alpha=0.2, linewidth=0)
    for key, name in (("simulated", "simulation"), ("error", "coupling error")):
        if key in values:
            legend = name if not label else None if colour else _plain(label)
            ax.errorbar(x, values[key], values.get(key + "_se"), fmt="o", markersize=4, color=colour, label=legend)
    ax.set_xlabel(_plain(x_name))
    ax.set_ylabel(_plain(y_name))
    ax.legend()
    return ax


def correlation(ax: Axes | None, matrices: Mapping[str, Any], name: str, waiting: Sequence[int]) -> Axes:
    ax = _axes(ax)
    source = "predicted" if "predicted" in matrices else "simulated"
    steps = len(matrices[source])
    for s in waiting:
        _require_step(s, steps)
        rows = {key: matrix[s - 1][s - 1 :] for key, matrix in matrices.items() if isinstance(matrix, list)}
        draw(ax, range(steps - s + 1), rows, "lag τ", f"{name}(s, s + τ)", f"s={s}")
    if not waiting:
        image = ax.imshow(np.array(matrices[source], dtype=np.float64), extent=(0.5, steps + 0.5, steps + 0.5, 0.5))
        ax.figure.colorbar(image, ax=ax, label=_plain(f"{source} {name}(s, t)"))
        ax.set(xlabel="step t", ylabel="step s")
    return ax


def distribution(ax: Axes | None, laws: Mapping[str, Any], name: str, step: int | None) -> Axes:
    ax = _axes(ax)
    step = len(laws["edges"]) if step is None else step
    _require_step(step, len(laws["edges"]))
    edges = np.array(laws["edges"][step - 1], dtype=np.float64)
    for source, colour in (("simulated", "C0"), ("predicted", "black")):
        density = np.array(laws[source + "_density"][step - 1] if source in laws else [None], dtype=np.float64)
        if np.isfinite(density).all() and source == "simulated":
            ax.stairs(density, edges, fill=True, color=colour, alpha=0.3, label="simulation")
        elif np.isfinite(density).all():
            ax.plot((edges[1:] + edges[:-1]) / 2, density, color=colour, label="prediction")
        if atoms := [(a["value"], a["mass"]) for a in laws.get(source + "_atoms", []) if a["step"] == step]:
            values, masses = zip(*atoms, strict=True)
            ax.vlines(values, 0, masses, color=colour)
            ax.plot(values, masses, "o", color=colour, markersize=4, label=f"{source} atom")
    ax.set(xlabel=_plain(name), ylabel="density, or an atom's share")
    ax.legend()
    return ax


def _require_step(step: int, steps: int) -> None:
    if not 1 <= step <= steps:
        raise ValueError(f"the steps run from 1 to {steps}, so there is no step {step}")


def _axes(ax: Axes | None) -> Axes:
    if ax is not None:
        return ax
    from matplotlib import pyplot

    return pyplot.gca()


def _plain(text: str) -> str:
    """Matplotlib reads text between dollar signs as a formula."""
    return text.replace("$", r"\$")

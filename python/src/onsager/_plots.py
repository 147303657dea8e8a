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
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.gca()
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


def _plain(text: str) -> str:
    """Matplotlib reads text between dollar signs as a formula."""
    return text.replace("$", r"\$")

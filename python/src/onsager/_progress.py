"""A line of progress on standard error."""

import sys
import time

_PATIENCE_SECONDS = 1
_WIDTH = 60


def is_watched() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


class ProgressLine:
    """Appears once a call proves slow, and leaves no trace."""

    def __init__(self, enabled: bool) -> None:
        self._enabled, self._start, self._shown = enabled, time.monotonic(), False

    def __call__(self, phase: str, fraction: float) -> None:
        seconds = time.monotonic() - self._start
        if self._enabled and seconds >= _PATIENCE_SECONDS:
            self._write(f"{phase} [{'#' * round(25 * fraction):25}] {fraction:4.0%}, {seconds:.0f} s")
            self._shown = True

    def close(self) -> None:
        if self._shown:
            self._write("")

    @staticmethod
    def _write(text: str) -> None:
        print(f"\r{text:{_WIDTH}}\r", end="", file=sys.stderr, flush=True)

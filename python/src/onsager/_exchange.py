"""The nameless file through which arrays reach the engine and come back."""

import mmap
import os
import tempfile
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

# Fresh pages cost several times as much as a copy, so up to this many bytes of them are kept for the next call.
_KEPT_BYTES = 256 << 20
_ALIGNMENT = 64


class Exchange:
    def __init__(self) -> None:
        if hasattr(os, "memfd_create"):
            self.descriptor = os.memfd_create("onsager")
        else:
            self.descriptor, path = tempfile.mkstemp()
            os.unlink(path)
        self._mapped: mmap.mmap | None = None

    def write(self, arrays: Mapping[str, NDArray[Any]]) -> tuple[dict[str, Any], int]:
        """Returns where each array is, and where the last one ends."""
        places: dict[str, Any] = {}
        end = 0
        for name, array in arrays.items():
            by_columns = bool(array.flags.f_contiguous and not array.flags.c_contiguous)
            places[name] = {"offset": end, "shape": array.shape, "byColumns": by_columns}
            end += -(-8 * array.size // _ALIGNMENT) * _ALIGNMENT
        for name, array in arrays.items():
            if array.size:
                self._view(places[name], places[name]["byColumns"], end)[...] = array
        return places, end

    def read(self, place: Mapping[str, Any]) -> NDArray[np.float64]:
        return self._view(place, True, os.fstat(self.descriptor).st_size).copy(order="F")

    def shrink(self) -> None:
        if os.fstat(self.descriptor).st_size > _KEPT_BYTES:
            self._mapped = None
            os.ftruncate(self.descriptor, 0)

    def close(self) -> None:
        self._mapped = None
        os.close(self.descriptor)

    def _view(self, place: Mapping[str, Any], by_columns: bool, size: int) -> NDArray[np.float64]:
        if self._mapped is None or len(self._mapped) < size:
            os.ftruncate(self.descriptor, max(size, os.fstat(self.descriptor).st_size))
            self._mapped = mmap.mmap(self.descriptor, size)
        return np.ndarray(place["shape"], np.float64, self._mapped, place["offset"], order="F" if by_columns else "C")

"""Growing matrices and Gram-Schmidt, for the NumPy baseline."""
import numpy as np

NEGLIGIBLE = 1e-12  # a relative remainder below this is no new direction


class Columns:
    """A growing column-major matrix."""

    def __init__(self, rows, capacity):
        self.data, self.count = np.empty((rows, capacity), order="F"), 0

    def add(self, column):
        if self.count == self.data.shape[1]:
            self.data = np.asfortranarray(np.hstack([self.data, self.data]))
        self.data[:, self.count] = column
        self.count += 1

    @property
    def all(self):
        return self.data[:, : self.count]


def split(basis, v):
    """Coefficients and remainder of v on orthonormal columns: Gram-Schmidt, twice."""
    first = basis.T @ v
    rest = v - basis @ first
    second = basis.T @ rest
    rest -= basis @ second
    return first + second, rest

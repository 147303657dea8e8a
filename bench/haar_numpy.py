"""The baseline for a Haar matrix: lazy, predicted and coupled, as docs/mathematics.md describes them.

A Haar matrix is the start of an orthogonal O. Side 0 is its short side, padded with coordinates for the hidden rows.
"""
import numpy as np

from columns import NEGLIGIBLE, Columns, split

HIDDEN = 256  # room for that many products with the transpose


class Operator:
    """A matrix known by its products, with the transposes and compositions that programs take."""

    __array_ufunc__ = None

    def __init__(self, forward, backward):
        self.forward, self.backward = forward, backward

    @property
    def T(self):
        return Operator(self.backward, self.forward)

    def __matmul__(self, other):
        if isinstance(other, Operator):
            return Operator(lambda v: self.forward(other.forward(v)), lambda v: other.backward(self.backward(v)))
        return self.forward(other)


def diag(entries):
    return Operator(lambda v: entries * v, lambda v: entries * v)


class Lazy:
    """O maps the orthonormal known[0] to known[1]."""

    def __init__(self, n, m, random, capacity):
        self.n, self.m, self.random, self.hidden, self.capacity = n, m, random, 0, capacity
        self.known = self.lists()

    def lists(self):
        return [Columns(self.m + HIDDEN, self.capacity), Columns(self.n, self.capacity)]

    def gaussian(self, side):
        if side:
            return self.random.standard_normal(self.n)
        g, j = np.zeros(self.m + HIDDEN), self.hidden
        self.random.standard_normal(out=g[: self.m + j])
        if j < self.n - self.m:
            g[self.m + j], self.hidden = np.sqrt(self.random.chisquare(self.n - self.m - j)), j + 1
        return g

    def rotate(self, v, side):
        along, rest = split(self.known[side].all, v)
        rho, result = np.linalg.norm(rest), self.known[1 - side].all @ along
        if rho > NEGLIGIBLE * np.linalg.norm(v):
            p = split(self.known[1 - side].all, self.gaussian(1 - side))[1]
            p /= np.linalg.norm(p)
            self.known[side].add(rest / rho)
            self.known[1 - side].add(p)
            result += rho * p
        return result

    def times(self, v, side):
        return self.rotate(padded(v, side), side)[: self.m if side else self.n]


def padded(v, side):
    return v if side else np.concatenate([v, np.zeros(HIDDEN)])


class Predicted(Lazy):
    """The lazy matrix on particles. Its steps are each operand's weights on the earlier vectors, and its new length."""

    def __init__(self, n, m, count, normal):
        super().__init__(count, count, None, 16)
        self.lengths, self.normal, self.steps = (m, n), normal, []
        self.weights, self.triangle = np.sqrt([m / count, n / count]), np.zeros((0, 0))

    def gaussian(self, side):
        g = padded(self.weights[side] * self.normal(self.lengths[side]), side)
        if not side:
            g[self.m + self.hidden], self.hidden = np.sqrt(self.lengths[1] - self.lengths[0]), self.hidden + 1
        return g

    def times(self, v, side):
        v, k = padded(self.weights[side] * v, side), self.known[0].count
        result = self.rotate(v, side)
        along = self.known[side].all.T @ v
        self.steps.append((np.linalg.solve(self.triangle, along[:k]), along[k:].sum()))
        if len(along) > k:
            self.triangle = np.pad(self.triangle, (0, 1))
            self.triangle[:, k] = along
        return result[: self.m] / self.weights[1 - side]


class Coupled:
    """The comparison process, with each z made from the real matrix. A dependent operand gets no z."""

    def __init__(self, real, steps, random):
        self.real, self.steps, self.random = real, iter(steps), random
        self.seen, self.basis = real.lists(), real.lists()

    def times(self, v, side):
        n, (weights, rho) = self.real.n, next(self.steps)
        v, y = padded(v, side), self.seen[1 - side].all @ weights
        if rho:
            q = split(self.basis[side].all, v)[1]
            q /= np.linalg.norm(q)
            p, k = self.real.rotate(q, side), len(weights)
            y += self.basis[1 - side].all @ (rho / np.sqrt(n) * self.random.standard_normal(k))
            y += rho * np.sqrt(self.random.chisquare(n - k) / n) * p
            for lists, own, other in ((self.basis, q, p), (self.seen, v, y)):
                lists[side].add(own)
                lists[1 - side].add(other)
        return y[: self.real.m if side else n]


def operator(matrix):
    return Operator(lambda v: matrix.times(v, 0), lambda v: matrix.times(v, 1))

#!/usr/bin/env python3
"""Onsager's mathematics in plain NumPy: an oracle to compare with, and the baseline to beat.

    onsager_numpy.py predict|simulate|couple PROGRAM [--set k=v] [--matrix stored|lazy] ...

It prints the JSON of `onsager --json`, without standard errors of predictions or bounds.
It runs PROGRAM as Python, so give it only programs you trust. It has no state evolution for
argmin, roll or sort, no load, outer, matrix sums, wigner, iid, poisson or tracked lists; it has one haar matrix,
which is lazy; its argmin takes smooth functions only;
it takes measured Onsager terms from the prediction; it stops at 1,024 products a direction; and it checks no input.
"""
import argparse
import ast
import ctypes
import functools
import gc
import json
import platform
import time
from collections import defaultdict

import numpy as np
from scipy import special
from scipy.linalg import blas, solve_triangular
from scipy.optimize import minimize
from scipy.stats import qmc

import haar_numpy
from columns import NEGLIGIBLE, Columns, split

RIDGE = 1e-6  # added to operands in programs that use debiased


def generator(*key):
    return np.random.Generator(np.random.SFC64(np.random.SeedSequence(key)))


class Product:
    """One direction of a matrix: A, X or X.T. `T` is the opposite direction; A.T is A."""

    __array_ufunc__ = None

    def __init__(self, run, key, rows, cols, d):
        self.run, self.key, self.rows, self.cols = run, key, rows, cols
        self.d, self.scale, self.T = d, cols / d, self
        self.operands, self.debiased = None, []

    def apply(self, f, debias):
        run, other = self.run, self.T
        for side in (self, other):
            if side.operands is None:
                side.operands = Columns(run.size(side.cols), run.capacity(side))
        result = run.product(self, f, debias)
        self.debiased.append(debias)
        return result

    def __matmul__(self, f):
        return self.apply(f, False)


class LanguageRules(ast.NodeTransformer):
    """Where the language differs from NumPy: vectors are values, and comparisons are numbers."""

    def visit_AugAssign(self, node):
        value = ast.BinOp(ast.Name(node.target.id, ast.Load()), node.op, self.visit(node.value))
        return ast.Assign([node.target], value)

    def visit_Compare(self, node):
        return ast.BinOp(ast.Constant(1.0), ast.Mult(), self.generic_visit(node))


@functools.cache
def compiled(source):
    return compile(ast.fix_missing_locations(LanguageRules().visit(ast.parse(source))), "program", "exec")


class Run:
    """Runs a program; a subclass says what a draw and a product are."""

    def __init__(self, evolution=None):
        self.evolution, self.tracks, self.params, self.products = evolution, defaultdict(list), {}, []

    def size(self, length):
        return length

    def capacity(self, side):
        return max(1, len(self.evolution[side.key])) if self.evolution else 16

    def memory(self, side, f, weights):
        """A weighted sum of the terms b_st f_s, for the product that `side` is about to make."""
        b = self.evolution[side.key][side.operands.count][1] * weights
        term = side.T.operands.all @ b if b.any() else 0
        side.operands.add(f)
        return term

    def matrix(self, n, d=None):
        index = len(self.products)
        right = Product(self, (index, 0), int(n), int(d or n), int(d or n))
        if d:
            right.T = Product(self, (index, 1), int(d), int(n), int(d))
            right.T.T = right
        self.products.append(right)
        return right

    def execute(self, source, overrides):
        names = iter(line.split("=")[0].strip() for line in source.splitlines() if "= param(" in line)

        def param(default):
            name = next(names)
            value = overrides.get(name, default)
            self.params[name] = int(value) if float(value).is_integer() else value
            return self.params[name]

        scope = {name: getattr(np, name) for name in
                 "tanh exp log log1p sqrt abs sign sin cos maximum minimum clip where mean roll sort pi".split()}
        scope.update(
            param=param, goe=self.matrix, gaussian=self.matrix, argmin=argmin, derivative=derivative,
            debiased=lambda a, f, measured=False: a.apply(f, True),
            track=lambda name, value: self.tracks[name].append(value),
            normal=lambda n: self.normal(int(n)), uniform=lambda n: self.uniform(int(n)),
            rademacher=lambda n: 2.0 * (self.uniform(int(n)) < 0.5) - 1,
            bernoulli=lambda n, p: 1.0 * (self.uniform(int(n)) < p),
            zeros=lambda n: np.zeros(self.size(int(n))), ones=lambda n: np.ones(self.size(int(n))),
            sigmoid=special.expit, softplus=lambda x: np.logaddexp(0, x), erf=special.erf,
            erfcx=special.erfcx, soft=lambda x, a: np.sign(x) * np.maximum(np.abs(x) - a, 0))
        correlated = defaultdict(list)
        scope.update(
            haar=lambda n, m=None: haar_numpy.operator(self.haar(int(n), int(m or n))), diag=haar_numpy.diag,
            correlation=lambda name, x: correlated[name].append(x),
            distribution=lambda name, v: np.quantile(v, np.arange(1, 200) / 200))
        self.debiases = "debiased(" in source
        exec(compiled(source), scope)
        self.correlations = {name: np.inner(x := np.array(xs), x) / x.shape[1] for name, xs in correlated.items()}
        self.names = {k: v for k, v in scope.items() if any(v is p for p in self.products)}
        return self


class Prediction(Run):
    """State evolution on one population of particles for each vector length."""

    def __init__(self, particles):
        super().__init__()
        self.particles, self.found, self.cubes, self.used = particles, defaultdict(list), {}, defaultdict(int)
        self.seen, self.state = defaultdict(lambda: Columns(particles, 32)), {}

    def size(self, length):
        return self.particles

    def haar(self, n, m):
        matrix = haar_numpy.Predicted(n, m, self.particles, self.normal)
        self.found["haar"] = matrix.steps
        return matrix

    def uniform(self, length):
        k = self.used[length]
        self.used[length] += 1
        if length not in self.cubes or k == self.cubes[length].shape[1]:
            cube = qmc.Sobol(max(16, 2 * k), bits=52, seed=length + k).random(self.particles)
            self.cubes[length] = np.asfortranarray(cube)
        return self.cubes[length][:, k]

    def normal(self, length):
        if not self.seen[length].count:
            self.remember(length, np.ones(self.particles))
        return self.remember(length, special.ndtri(self.uniform(length)))

    def remember(self, length, v):
        """Adds v to what later innovations are made orthogonal to; returns its new part."""
        rest = split(self.seen[length].all, v)[1]
        norm = np.linalg.norm(rest)
        if norm > NEGLIGIBLE * np.linalg.norm(v):
            self.seen[length].add(rest / norm)
            return rest * (np.sqrt(self.particles) / norm)

    def product(self, side, f, debias):
        count, other, room = self.particles, side.T, 1024
        for s in (side, other):
            self.state.setdefault(s.key, (Columns(count + room, 16), Columns(count, 16)))
        (basis, noise), t = self.state[side.key], side.operands.count
        factor = triangle(self.found[other.key])
        factor[np.diag_indices_from(factor)] += factor.diagonal() == 0
        b = side.scale * solve_triangular(factor, self.state[other.key][1].all.T @ f / count) if len(factor) else np.zeros(0)
        memory = other.operands.all @ (b * kept(side, debias))
        side.operands.add(f)
        extended = np.concatenate([f, np.zeros(room)])
        extended[count + t] = RIDGE * np.linalg.norm(f) * self.debiases
        along, rest = split(basis.all, extended)
        norm = np.linalg.norm(rest)
        norm *= norm > 1e-8 * np.linalg.norm(f)
        basis.add(rest / norm if norm else 0)
        omega = np.append(along, norm) * np.sqrt(side.scale / count)
        self.found[side.key].append((omega, b))
        self.remember(side.cols, f)
        noise.add(self.normal(side.rows) if norm else 0)
        return noise.all @ omega + memory


def kept(side, debias):
    """1 for each memory term that a product keeps, 0 for each that debiased removes."""
    return 1.0 - debias * np.array(side.T.debiased, dtype=float)


def triangle(steps):
    factor = np.zeros((len(steps), len(steps)))
    for t, (omega, _) in enumerate(steps):
        factor[: t + 1, t] = omega
    return factor


class StoredMatrix:
    def __init__(self, side, random, capacity):
        self.symmetric, self.unit = side.T is side, side.d ** -0.5
        self.a = np.empty((side.rows, side.cols), order="F")
        for j in range(side.cols):
            random.standard_normal(out=self.a[j if self.symmetric else 0:, j])
        if self.symmetric:
            self.a[np.diag_indices(side.rows)] *= np.sqrt(2)

    def times(self, side, v):
        if self.symmetric:
            return blas.dsymv(self.unit, self.a, v, lower=1)
        return blas.dgemv(self.unit, self.a, v, trans=side.key[1])


class LazyMatrix:
    """Draws only the part of the matrix that each product reveals."""

    def __init__(self, side, random, capacity):
        self.random = random
        self.known = {s.key: (Columns(s.cols, capacity), Columns(s.rows, capacity)) for s in (side, side.T)}

    def times(self, side, v):
        (asked, answers), (other_asked, other_answers) = self.known[side.key], self.known[side.T.key]
        along, u = split(asked.all, v)
        norm, result = np.linalg.norm(u), answers.all @ along
        if norm <= NEGLIGIBLE * np.linalg.norm(v):
            return result
        u /= norm
        p = self.random.standard_normal(side.rows)
        p *= side.d ** -0.5
        if side.T is side:
            blas.daxpy(u, p, a=(np.sqrt(2) - 1) * (u @ p))
        p += other_asked.all @ (other_answers.all.T @ u - other_asked.all.T @ p)
        asked.add(u)
        answers.add(p)
        return blas.daxpy(p, result, a=norm)


class Simulation(Run):
    """The method itself. Runs that share `matrices` and `key` see the same matrices and draws."""

    def __init__(self, evolution, kind, matrices, key, copies):
        super().__init__(evolution)
        self.kind, self.matrices, self.key, self.copies = kind, matrices, key, copies
        self.random = generator(*key, 0)
        self.normal, self.uniform = self.random.standard_normal, self.random.random

    def haar(self, n, m):
        room = self.copies * len(self.evolution["haar"])
        self.matrices["haar"] = haar_numpy.Lazy(n, m, generator(*self.key, 3), room)
        return self.matrices["haar"]

    def times(self, side, v):
        index = side.key[0]
        if index not in self.matrices:
            room = self.copies * max(self.capacity(side), self.capacity(side.T))
            self.matrices[index] = self.kind(self.products[index], generator(*self.key, 1, index), room)
        return self.matrices[index].times(side, v)

    def product(self, side, f, debias):
        if self.evolution is None:
            if debias:
                raise SystemExit("debiased needs a state evolution, and this program has none here")
            return self.times(side, f)
        if debias:
            return self.times(side, f) - self.memory(side, f, 1 - kept(side, debias))
        if self.debiases:
            side.operands.add(f)
        return self.times(side, f)


class Comparison(Simulation):
    """The Gaussian comparison process, coupled to the matrices of a Simulation."""

    def __init__(self, *args):
        super().__init__(*args)
        self.state, self.fresh = {}, generator(*self.key, 2)

    def haar(self, n, m):
        return haar_numpy.Coupled(self.matrices["haar"], self.evolution["haar"], self.fresh)

    def product(self, side, f, debias):
        for s in (side, side.T):
            self.state.setdefault(s.key, (Columns(s.cols, self.capacity(s)), Columns(s.rows, self.capacity(s))))
        (basis, noise), other_basis = self.state[side.key], self.state[side.T.key][0]
        omega = self.evolution[side.key][basis.count][0]
        u, spare = split(basis.all, f)[1], 0
        while np.linalg.norm(u) <= NEGLIGIBLE * (np.linalg.norm(f) if spare == 0 else 1):
            u, spare = split(basis.all, np.eye(1, side.cols, spare)[0])[1], spare + 1
        basis.add(u / np.linalg.norm(u))
        z = np.sqrt(side.d) * self.times(side, basis.all[:, -1])
        prime = self.fresh.standard_normal(other_basis.count)
        change = prime - other_basis.all.T @ z
        if side.T is side:
            change[-1] = (change[-1] + (np.sqrt(2) - 1) * prime[-1]) / 2
        noise.add(z + other_basis.all @ change)
        return noise.all @ omega + self.memory(side, f, kept(side, debias))


def derivative(function, at, step=1e-6):
    return (function(at + step) - function(at - step)) / (2 * step)


def argmin(x, loss, penalty):
    def objective(w):
        z = x.run.times(x, w)
        return loss(z).sum() + penalty(w).sum(), x.run.times(x.T, derivative(loss, z)) + derivative(penalty, w)

    return minimize(objective, np.zeros(x.cols), jac=True, method="L-BFGS-B", options={"ftol": 1e-14, "gtol": 1e-7}).x


def experiment(args, source, overrides):
    report, clock = {"tracks": defaultdict(dict), "seconds": {}}, time.perf_counter()
    evolution = None
    if not any(name + "(" in source for name in ("argmin", "roll", "sort")):
        prediction = Prediction(args.particles).execute(source, overrides)
        evolution, report["params"], report["evolution"] = prediction.found, prediction.params, {}
        for name, values in prediction.tracks.items():
            if np.ndim(values[0]) == 0:
                report["tracks"][name]["predicted"] = [float(v) for v in values]
        for name, right in prediction.names.items():
            for label, side in {name + ".T": right.T, name: right}.items():
                if label == name or right.T is not right:
                    steps, factor = evolution[side.key], triangle(evolution[side.key])
                    b = np.zeros((len(evolution[side.T.key]), len(steps)))
                    for t, (_, column) in enumerate(steps):
                        b[: len(column), t] = column
                    report["evolution"][label] = {"sigma": (factor.T @ factor).tolist(), "b": b.tolist()}
    report["seconds"]["predict"], clock = time.perf_counter() - clock, time.perf_counter()
    scalars, errors = defaultdict(list), defaultdict(list)
    gc.freeze()
    for trial in range(0 if args.command == "predict" else args.trials):
        kind = StoredMatrix if args.matrix == "stored" else LazyMatrix
        setup = (evolution, kind, {}, (args.seed, trial), 2 if args.command == "couple" else 1)
        real = Simulation(*setup).execute(source, overrides)
        twin = Comparison(*setup).execute(source, overrides) if args.command == "couple" else None
        for name, values in real.tracks.items():
            if np.ndim(values[0]) == 0:
                scalars[name].append(values)
            elif twin:
                errors[name].append([np.linalg.norm(x - y) ** 2 for x, y in zip(values, twin.tracks[name])])
        del setup, real, twin, values
        gc.collect()  # runs and their products refer to each other
    for name, rows in scalars.items():
        report["tracks"][name]["simulated"] = np.mean(rows, axis=0).tolist()
        if len(rows) > 1:
            report["tracks"][name]["simulated_se"] = (np.std(rows, axis=0, ddof=1) / np.sqrt(len(rows))).tolist()
    report["coupling"] = {name: {"error": np.sqrt(np.mean(rows, axis=0)).tolist(),
                                 "total": float(np.sqrt(np.mean(rows, axis=0).sum()))} for name, rows in errors.items()}
    report["seconds"]["trials"] = time.perf_counter() - clock
    return report


def keep_freed_memory():
    """Lets later trials reuse pages, so that the baseline is not timed on page faults."""
    if platform.libc_ver()[0] == "glibc":
        mmap_max, trim_threshold = -4, -1
        ctypes.CDLL(None).mallopt(mmap_max, 0)
        ctypes.CDLL(None).mallopt(trim_threshold, -1)


def main():
    keep_freed_memory()
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("command", choices=["predict", "simulate", "couple"])
    parser.add_argument("program")
    parser.add_argument("--set", action="append", default=[])
    parser.add_argument("--matrix", default="lazy", choices=["stored", "lazy"])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--trials", type=int, default=1)
    parser.add_argument("--particles", type=int, default=2 ** 18)
    parser.add_argument("--json", action="store_true", help="always on")
    parser.add_argument("--threads", help="ignored: set OPENBLAS_NUM_THREADS")
    args = parser.parse_args()
    overrides = {name: float(value) for name, value in (pair.split("=") for pair in args.set)}
    with open(args.program, encoding="utf-8-sig") as file:
        print(json.dumps(experiment(args, file.read(), overrides)))


if __name__ == "__main__":
    main()

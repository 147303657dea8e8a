"""What a statistician would use for three hard solves: HiGHS for the linear programs, and Newton's method.

Each function draws the data of the program of its name, and returns the solve alone, which is what is timed.
"""

import numpy as np
from scipy import linalg, optimize, sparse


def design(random, n, d):
    return random.standard_normal((n, d)) / np.sqrt(d)


def quantile(random, d=400, delta=10, level=0.99):
    n = round(delta * d)
    x = design(random, n, d)
    y = x @ random.standard_normal(d) + random.standard_normal(n)
    # The dual has a constraint for each column, and is the faster form.
    return lambda: optimize.linprog(-y, A_eq=x.T, b_eq=np.zeros(d), bounds=(level - 1, level), method="highs")


def hinge(random, d=300, delta=2, l1=0.5):
    n = round(delta * d)
    x = design(random, n, d)
    x *= np.sign(x @ random.standard_normal(d) + 0.5 * random.standard_normal(n))[:, None]
    margins = sparse.hstack([-x, x, -sparse.eye(n)])
    costs = np.r_[np.full(2 * d, l1), np.ones(n)]
    return lambda: optimize.linprog(costs, A_ub=margins, b_ub=-np.ones(n), method="highs")


def steep_poisson(random, d=200, delta=5, size=6, ridge=1):
    n = round(delta * d)
    x = design(random, n, d)
    rate = np.exp(x @ (size * random.standard_normal(d)))
    y = np.maximum(0, np.round(rate + np.sqrt(rate) * random.standard_normal(n)))

    def newton():
        w = np.zeros(d)
        for _ in range(200):
            p = x @ w
            mean = np.exp(p)
            gradient = x.T @ (mean - y) + ridge * w
            scaled = x * np.sqrt(mean)[:, None]
            step = linalg.cho_solve(linalg.cho_factor(scaled.T @ scaled + ridge * np.eye(d)), -gradient)
            if np.linalg.norm(step) <= 1e-8 * np.linalg.norm(w):
                return w
            along, length = x @ step, 1.0
            with np.errstate(over="ignore"):
                while not (
                    mean @ np.expm1(length * along) - length * (y @ along - ridge * step @ (w + length * step / 2)) <= 0
                ):
                    length /= 2
            w += length * step
        raise ArithmeticError("Newton's method did not converge")

    return newton


PEERS = {"quantile": quantile, "hinge": hinge, "steep-poisson": steep_poisson}

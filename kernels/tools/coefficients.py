#!/usr/bin/env python3
"""Prints Polynomials.java: Chebyshev interpolants, computed at 60 digits with mpmath. Format the result with Spotless."""
from mpmath import atan, chebyfit, cos, erf, erfc, erfinv, exp, log, mp, mpf, nstr, pi, sin, sqrt

mp.dps = 60


def erfcx_shape(q):
    if q == 1:
        return 2 / sqrt(pi)
    x = 4 * (1 + q) / (1 - q)
    return (1 + 2 * x) * exp(x * x) * erfc(x)


def quantile_shape(t):
    centred = sqrt(1 - exp(4 - (mpf("4.25") + mpf("2.25") * t) ** 2) + mpf(10) ** -50)
    return sqrt(2) * erfinv(centred) / centred


LOG_END = ((sqrt(2) - 1) / (sqrt(2) + 1)) ** 2
FITS = [
    ("EXP", "(eʳ − 1 − r)/r² for |r| ≤ ½ ln 2", lambda r: (exp(r) - 1 - r) / r**2, -log(2) / 2, log(2) / 2 + 1e-9, 11),
    ("LOG", "(ln((1 + s)/(1 − s)) − 2s)/s³ in z = s², for a ratio within √2 of 1",
     lambda z: (log((1 + sqrt(z)) / (1 - sqrt(z))) - 2 * sqrt(z)) / z**1.5, 0, LOG_END, 7),
    ("SIN", "(sin r − r)/r³ in z = r², for |r| ≤ π/4", lambda z: (sin(sqrt(z)) - sqrt(z)) / z**1.5, 0, (pi / 4) ** 2, 6),
    ("COS", "(cos r − 1)/r² in z = r², for |r| ≤ π/4", lambda z: (cos(sqrt(z)) - 1) / z, 0, (pi / 4) ** 2, 7),
    ("ARCTAN", "(arctan r − r)/r³ in z = r², for |r| ≤ 1", lambda z: (atan(sqrt(z)) - sqrt(z)) / z**1.5, 0, 1, 21),
    ("ERF", "erf(x)/x in z = x², for |x| ≤ 1", lambda z: erf(sqrt(z)) / sqrt(z), 0, 1, 13),
    ("ERFCX", "(1 + 2x) erfcx(x) in q = (x − 4)/(x + 4), for x ≥ 0", erfcx_shape, -1, 1, 25),
    ("QUANTILE", "Φ⁻¹(u)/(2u − 1) in t = (√(4 − ln(4u(1 − u))) − 4.25)/2.25", quantile_shape, -1, 1, 34),
]

print("package dev.onsager.kernels;\n")
print("/** Polynomial coefficients, highest power first. Written by {@code kernels/tools/coefficients.py}. */")
print("final class Polynomials {")
for name, meaning, function, low, high, count in FITS:
    coefficients = chebyfit(function, [low, high], count)
    points = [low + (high - low) * mpf(2 * i + 1) / 800 for i in range(400)]
    error = max(abs(mp.polyval(coefficients, x) - function(x)) for x in points)
    print(f"    /** {meaning}; error {nstr(error, 1)}. */")
    print(f"    static final double[] {name} = {{{', '.join(float(c).hex().replace('p+', 'p') for c in coefficients)}}};\n")
print("    private Polynomials() {}\n}")

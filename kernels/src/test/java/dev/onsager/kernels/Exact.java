package dev.onsager.kernels;

import java.math.BigDecimal;
import org.apache.commons.numbers.core.DD;

/** Elementary functions to about 25 digits, from their textbook series in double-double arithmetic. */
final class Exact {
    private static final BigDecimal PI =
            new BigDecimal("3.14159265358979323846264338327950288419716939937510582097494");
    private static final BigDecimal HALF_PI = PI.multiply(new BigDecimal("0.5"));
    private static final DD LN_2 = DD.from(new BigDecimal("0.6931471805599453094172321214581765680755"));
    private static final DD ROOT_PI = DD.from(PI).sqrt();

    private Exact() {}

    static DD exp(DD x) {
        int k = (int) Math.rint(x.hi() / LN_2.hi());
        return expm1(x.subtract(LN_2.multiply(k))).add(1).scalb(k);
    }

    static DD log(DD x) {
        int k = Math.abs(x.hi() - 1) < 0.5 ? 0 : Math.getExponent(x.hi());
        return log1p(x.scalb(-k).subtract(1)).add(LN_2.multiply(k));
    }

    /** One Newton step from the JDK's value. */
    static DD log1p(DD x) {
        if (x.hi() < -0.5 || x.hi() > 1) {
            return log(x.add(1));
        }
        double guess = StrictMath.log1p(x.hi());
        DD back = expm1(DD.of(guess));
        return x.subtract(back).divide(back.add(1)).add(guess);
    }

    static DD tanh(double x) {
        DD m = expm1(DD.of(2 * x));
        return m.divide(m.add(2));
    }

    static DD sinh(double x) {
        return expm1(DD.of(x)).subtract(expm1(DD.of(-x))).scalb(-1);
    }

    static DD coshLessOne(double x) {
        return sinh(x / 2).square().scalb(1);
    }

    /** The JDK's value, plus the small angle that it is off by. */
    static DD arctan(double x) {
        double guess = StrictMath.atan(x);
        DD sin = sin(guess, 0), cos = sin(guess, 1);
        return cos.multiply(x).subtract(sin).divide(sin.multiply(x).add(cos)).add(guess);
    }

    /** sin(x + quarters·π/2). */
    static DD sin(double x, int quarters) {
        long k = Math.round(x / (Math.PI / 2));
        DD r = k == 0 ? DD.of(x) : DD.from(new BigDecimal(x).subtract(HALF_PI.multiply(BigDecimal.valueOf(k))));
        int quadrant = Math.floorMod(k + quarters, 4);
        DD term = quadrant % 2 == 0 ? r : DD.ONE;
        DD sum = term;
        for (int n = 3 - quadrant % 2; n < 28; n += 2) {
            term = term.multiply(r.square()).divide(-n * (n - 1.0));
            sum = sum.add(term);
        }
        return quadrant < 2 ? sum : sum.negate();
    }

    static DD erf(double x) {
        return scaledErf(x).multiply(exp(DD.ofSquare(x).negate()));
    }

    /** From 3 on, Laplace's continued fraction. */
    static DD erfcx(double x) {
        if (x < 3) {
            DD growth = exp(DD.ofSquare(x));
            return x > -3 ? growth.subtract(scaledErf(x)) : growth.scalb(1).subtract(erfcx(-x));
        }
        DD fraction = DD.of(x);
        for (int n = 80; n > 0; n--) {
            fraction = DD.of(n / 2.0).divide(fraction).add(x);
        }
        return fraction.multiply(ROOT_PI).reciprocal();
    }

    /** exp(x²)·erf x = (2/√π) Σ 2ⁿx²ⁿ⁺¹/(2n + 1)!!, whose terms have one sign. */
    private static DD scaledErf(double x) {
        DD term = DD.of(x);
        DD sum = term;
        for (int n = 3; Math.abs(term.hi()) > 1e-30 * Math.abs(sum.hi()); n += 2) {
            term = term.multiply(DD.ofSquare(x)).divide(n / 2.0);
            sum = sum.add(term);
        }
        return sum.scalb(1).divide(ROOT_PI);
    }

    static DD expm1(DD x) {
        if (Math.abs(x.hi()) > 0.7) {
            return exp(x).subtract(1);
        }
        DD sum = DD.ONE;
        for (int n = 24; n > 1; n--) {
            sum = sum.multiply(x).divide(n).add(1);
        }
        return sum.multiply(x);
    }
}

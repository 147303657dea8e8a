package dev.onsager.kernels;

import static java.lang.Double.MAX_VALUE;
import static java.lang.Double.MIN_NORMAL;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/**
 * Functions applied entry by entry. Each entry's result depends on that entry alone, and is the same interpreted and
 * compiled. A NaN argument gives NaN, except in the branch that {@link #WHERE} does not select. Errors are in units in
 * the last place (ulp) of the exact result; where none is stated, the result is correctly rounded.
 */
public enum Entrywise {
    /** x + y. */
    ADD(2),
    /** x − y. */
    SUBTRACT(2),
    /** x·y. */
    MULTIPLY(2),
    /** x/y. */
    DIVIDE(2),
    /**
     * xʸ, within 2 + 3|y ln x| ulp. Where y is whole, or x and y have up to 32 significant bits each, within 1 ulp, and so exact for 2³.
     */
    POWER(2),
    /** The remainder with the sign of y, as in Python. Not vectorised. */
    MODULO(2),
    /** ⌊x/y⌋, as in Python. Not vectorised. */
    FLOOR_DIVIDE(2),
    /** 1 if x &lt; y, else 0. */
    LESS(2),
    /** 1 if x ≤ y, else 0. */
    LESS_EQUAL(2),
    /** 1 if x = y, else 0. */
    EQUAL(2),
    /** 1 if x ≠ y, else 0. */
    NOT_EQUAL(2),
    /** The larger of x and y. */
    MAXIMUM(2),
    /** The smaller of x and y. */
    MINIMUM(2),
    /** y where x is not 0, and z where it is. */
    WHERE(3),
    /** Soft thresholding: sign(x)·max(|x| − y, 0). */
    SOFT(2),
    /** |x|. */
    ABS(1),
    /** −1, 0 or 1. */
    SIGN(1),
    /** The nearest integer, with halves to the even one. */
    ROUND(1),
    /** √x. */
    SQRT(1),
    /** eˣ, within 1.25 ulp. */
    EXP(1),
    /** ln x, within 1 ulp. */
    LOG(1),
    /** ln(1 + x), within 1.75 ulp. */
    LOG1P(1),
    /** tanh x, within 3 ulp. */
    TANH(1),
    /** 1/(1 + e⁻ˣ), within 2.75 ulp. */
    SIGMOID(1),
    /** ln(1 + eˣ), within 2.25 ulp. */
    SOFTPLUS(1),
    /** sin x, within 2.75 ulp. */
    SIN(1),
    /** cos x, within 2.75 ulp. */
    COS(1),
    /** The error function, within 2.5 ulp. */
    ERF(1),
    /** exp(x²)·erfc(x), within 5 ulp. */
    ERFCX(1),
    /** eˣ − 1, within 2.25 ulp. */
    EXPM1(1),
    /** sinh x, within 2.75 ulp. */
    SINH(1),
    /** cosh x, within 2 ulp. */
    COSH(1),
    /** ln cosh x, within 6 ulp. It does not overflow. */
    LOGCOSH(1),
    /** arctan x, within 2.5 ulp. */
    ARCTAN(1),
    /** arctanh x, within 2.5 ulp. */
    ARCTANH(1),
    /**
     * The least k at which a Poisson law of rate y has P(X ≤ k) ≥ x, up to rounding in that probability. NaN unless x is
     * at least 2⁻⁵³ from 0 and from 1. Vectorised for rates up to 32.
     */
    POISSON_QUANTILE(2);

    /**
     * Not from a confined arena: once the loops have seen both confined and shared memory, C2 compiles each of them many
     * times over, and a run of seconds takes minutes.
     */
    private static final ThreadLocal<Scratch> SCRATCH = ThreadLocal.withInitial(() -> new Scratch(Arena.ofAuto()));

    /** The largest error of the loop for powers, which is for a result near the end of the doubles' range. */
    private static final long POWER_ULPS = 2 + 3 * 745;

    private final int arity;

    Entrywise(int arity) {
        this.arity = arity;
    }

    /** {@return the number of arguments} */
    public int arity() {
        return arity;
    }

    /**
     * Applies this function to a block of rows.
     *
     * @param scratch the calling thread's working space
     * @param arguments one column for each argument
     * @param out the result, which may be exactly one of the arguments but must not otherwise overlap them
     * @param count the number of rows
     */
    public void apply(Scratch scratch, Panel arguments, Strip out, int count) {
        requireArity(arguments.size());
        Strip[] at = scratch.cursors;
        for (int from = 0; from < count; ) {
            int left = Math.min(Scratch.LENGTH, count - from);
            boolean ragged = left < Lanes.COUNT;
            int rows = ragged ? left : left & -Lanes.COUNT;
            Strip result = ragged ? scratch.copies[3] : at[3].at(out, from);
            for (int i = 0; i < arity; i++) {
                at[i].at(arguments.column(i), from);
                // The loops read an argument again after they have written the result.
                if (ragged || at[i].segment.address() + at[i].offset == result.segment.address() + result.offset) {
                    scratch.copies[i].copyFrom(at[i], rows);
                    at[i].at(scratch.copies[i], 0);
                }
            }
            loop(scratch, at[0], at[1], at[2], result, Math.max(rows, Lanes.COUNT) * Double.BYTES);
            if (ragged) {
                at[3].at(out, from).copyFrom(result, rows);
            }
            from += rows;
        }
    }

    /**
     * Applies this function to whole vectors on the calling thread.
     *
     * @param out the result, off-heap; may be one of the arguments
     * @param arguments off-heap vectors of the same length as {@code out}
     */
    public void apply(MemorySegment out, MemorySegment... arguments) {
        requireArity(arguments.length);
        long length = out.byteSize() / Double.BYTES;
        Checks.vector("out", out, length);
        for (MemorySegment argument : arguments) {
            Checks.vector("an argument", argument, length);
            if (argument.address() != out.address()) {
                Checks.disjoint("out", out, "an argument", argument);
            }
        }
        Scratch scratch = SCRATCH.get();
        Panel block = new Panel();
        Strip target = new Strip();
        for (long from = 0; from < length; from += Scratch.LENGTH) {
            block.clear();
            for (MemorySegment argument : arguments) {
                block.add(argument, from);
            }
            apply(scratch, block, target.at(out, from), (int) Math.min(Scratch.LENGTH, length - from));
        }
    }

    /**
     * Applies this function to single numbers, within the stated error of the exact result.
     *
     * @param arguments one number for each argument
     * @return the result
     */
    public double at(double... arguments) {
        requireArity(arguments.length);
        return scalar(arguments[0], arguments[Math.min(1, arity - 1)], arguments[arity - 1]);
    }

    private void loop(Scratch s, Strip x, Strip y, Strip z, Strip out, int bytes) {
        switch (this) {
            case ADD -> PanelLoops.affine(-0.0, 1, x, 1, y, out, bytes);
            case SUBTRACT -> PanelLoops.affine(-0.0, 1, x, -1, y, out, bytes);
            case MULTIPLY -> ArithmeticLoops.multiply(x, y, out, bytes);
            case DIVIDE -> ArithmeticLoops.divide(x, y, out, bytes);
            case POWER -> ExponentialLoops.power(s, x, y, out, bytes);
            case MODULO, FLOOR_DIVIDE -> redoOutside(1, -1, x, y, out, bytes);
            case LESS -> ArithmeticLoops.compare(x, y, 1, 0, 0, out, bytes);
            case LESS_EQUAL -> ArithmeticLoops.compare(x, y, 1, 1, 0, out, bytes);
            case EQUAL -> ArithmeticLoops.compare(x, y, 0, 1, 0, out, bytes);
            case NOT_EQUAL -> ArithmeticLoops.compare(x, y, 1, 0, 1, out, bytes);
            case MAXIMUM -> ArithmeticLoops.maximum(x, y, out, bytes);
            case MINIMUM -> ArithmeticLoops.minimum(x, y, out, bytes);
            case WHERE -> ArithmeticLoops.where(x, y, z, out, bytes);
            case SOFT -> ArithmeticLoops.soft(x, y, out, bytes);
            case ABS -> ArithmeticLoops.abs(x, out, bytes);
            case SIGN -> ArithmeticLoops.sign(x, out, bytes);
            case ROUND -> ArithmeticLoops.round(x, out, bytes);
            case SQRT -> ArithmeticLoops.sqrt(x, out, bytes);
            case EXP -> ExponentialLoops.exp(s, x, out, bytes);
            case LOG -> ExponentialLoops.log(s, x, out, bytes);
            case LOG1P -> ExponentialLoops.log1p(s, x, out, bytes);
            case TANH -> ExponentialLoops.tanh(s, x, out, bytes);
            case SIGMOID -> ExponentialLoops.sigmoid(s, x, out, bytes);
            case SOFTPLUS -> ExponentialLoops.softplus(s, x, out, bytes);
            case SIN -> TrigonometricLoops.sin(s, x, 0, out, bytes);
            case COS -> TrigonometricLoops.sin(s, x, 1, out, bytes);
            case ERF -> ErrorFunctionLoops.erf(s, x, out, bytes);
            case ERFCX -> ErrorFunctionLoops.erfcx(s, x, out, bytes);
            case EXPM1 -> ExponentialLoops.expm1(s, x, out, bytes);
            case SINH -> HyperbolicLoops.sinh(s, x, out, bytes);
            case COSH -> HyperbolicLoops.cosh(s, x, out, bytes);
            case LOGCOSH -> HyperbolicLoops.logcosh(s, x, out, bytes);
            case ARCTAN -> TrigonometricLoops.arctan(s, x, out, bytes);
            case ARCTANH -> HyperbolicLoops.arctanh(s, x, out, bytes);
            case POISSON_QUANTILE -> PoissonLoops.quantile(s, x, y, out, bytes);
        }
        switch (this) {
            case POWER -> redoPowers(x, y, out, bytes);
            case LOG -> redoOutside(MIN_NORMAL, MAX_VALUE, x, x, out, bytes);
            case LOG1P -> redoOutside(Math.nextUp(-1.0), MAX_VALUE, x, x, out, bytes);
            case EXPM1 -> redoOutside(-MAX_VALUE, ExponentialLoops.LIMIT, x, x, out, bytes);
            case SINH, COSH -> redoOutside(-ExponentialLoops.LIMIT, ExponentialLoops.LIMIT, x, x, out, bytes);
            case ARCTANH -> redoOutside(Math.nextUp(-1.0), Math.nextDown(1.0), x, x, out, bytes);
            case SIN, COS -> redoOutside(-TrigonometricLoops.LIMIT, TrigonometricLoops.LIMIT, x, x, out, bytes);
            case ERF, ERFCX -> redoOutside(-ErrorFunctionLoops.LIMIT, ErrorFunctionLoops.LIMIT, x, x, out, bytes);
            default -> {}
        }
    }

    /** The loops assume an ordinary x; the rare entries outside [low, high] are done again one by one. */
    private void redoOutside(double low, double high, Strip x, Strip y, Strip out, int bytes) {
        if (ArithmeticLoops.allWithin(x, low, high, bytes)) {
            return;
        }
        for (int i = 0; i < bytes / Double.BYTES; i++) {
            double value = x.get(i);
            if (!(value >= low && value <= high)) {
                out.set(i, scalar(value, y.get(i), 0));
            }
        }
    }

    /**
     * The loop's exp(y ln x) gives 7.999… for 2³, which a floor or a comparison then turns into a wrong answer. A power
     * that is exact has a whole exponent, or a short base and a short exponent. Those entries are done again one by one,
     * and so are those near a short number, such as 8 to the power 1/3.
     */
    private void redoPowers(Strip x, Strip y, Strip out, int bytes) {
        for (int i = 0; i < bytes / Double.BYTES; i++) {
            double base = x.get(i), exponent = y.get(i);
            boolean mayBeExact = exponent == Math.rint(exponent)
                    || (isNearShort(base, 0) && (isNearShort(exponent, 0) || isNearShort(out.get(i), POWER_ULPS)));
            if (mayBeExact || !(base >= MIN_NORMAL && base <= MAX_VALUE)) {
                out.set(i, scalar(base, exponent, 0));
            }
        }
    }

    /** Whether a number is within some ulps of one with 32 significant bits. */
    private static boolean isNearShort(double value, long ulps) {
        return ((Double.doubleToRawLongBits(value) + ulps) & ((1L << (53 - 32)) - 1)) <= 2 * ulps;
    }

    private double scalar(double x, double y, double z) {
        if (Double.isNaN(x) || (arity == 2 && Double.isNaN(y))) {
            return Double.NaN;
        }
        return switch (this) {
            case ADD -> x + y;
            case SUBTRACT -> x - y;
            case MULTIPLY -> x * y;
            case DIVIDE -> x / y;
            case POWER -> StrictMath.pow(x, y);
            case MODULO -> x % y != 0 && (x % y < 0) != (y < 0) ? x % y + y : x % y;
            case FLOOR_DIVIDE -> floorDivide(x, y);
            case LESS -> x < y ? 1 : 0;
            case LESS_EQUAL -> x <= y ? 1 : 0;
            case EQUAL -> x == y ? 1 : 0;
            case NOT_EQUAL -> x != y ? 1 : 0;
            case MAXIMUM -> Math.max(x, y);
            case MINIMUM -> Math.min(x, y);
            case WHERE -> x != 0 ? y : z;
            case SOFT -> Math.signum(x) * Math.max(Math.abs(x) - y, 0);
            case ABS -> Math.abs(x);
            case SIGN -> Math.signum(x);
            case ROUND -> Math.rint(x);
            case SQRT -> Math.sqrt(x);
            case EXP -> StrictMath.exp(x);
            case LOG -> StrictMath.log(x);
            case LOG1P -> StrictMath.log1p(x);
            case TANH -> StrictMath.tanh(x);
            case SIGMOID -> StrictMath.exp(Math.min(x, 0)) / (1 + StrictMath.exp(-Math.abs(x)));
            case SOFTPLUS -> Math.max(x, 0) + StrictMath.log1p(StrictMath.exp(-Math.abs(x)));
            case SIN -> StrictMath.sin(x);
            case COS -> StrictMath.cos(x);
            case EXPM1 -> StrictMath.expm1(x);
            case SINH -> StrictMath.sinh(x);
            case COSH -> StrictMath.cosh(x);
            case LOGCOSH ->
                Math.abs(x) < HyperbolicLoops.STRAIGHT
                        ? StrictMath.log1p(2 * StrictMath.pow(StrictMath.sinh(x / 2), 2))
                        : Math.abs(x) - HyperbolicLoops.LN_2;
            case ARCTAN -> StrictMath.atan(x);
            case ARCTANH -> Math.copySign(StrictMath.log1p(2 * Math.abs(x) / (1 - Math.abs(x))) / 2, x);
            case POISSON_QUANTILE -> Poisson.quantile(x, y);
            case ERF -> Math.abs(x) > ErrorFunctionLoops.LIMIT ? Math.signum(x) : byLoop(x);
            case ERFCX ->
                x < -ErrorFunctionLoops.LIMIT
                        ? Double.POSITIVE_INFINITY
                        : x > ErrorFunctionLoops.LIMIT ? 1 / Math.sqrt(Math.PI) / x : byLoop(x);
        };
    }

    /** The floor of the exact quotient: 1/0.1 rounds up to 10, but the answer is 9. */
    private static double floorDivide(double x, double y) {
        double remainder = x % y;
        double towardZero = y == 0 ? x / y : Math.rint((x - remainder) / y);
        return (remainder < 0 && y > 0) || (remainder > 0 && y < 0) ? towardZero - 1 : towardZero;
    }

    /** For the functions that the JDK lacks. */
    private double byLoop(double x) {
        MemorySegment one = Arena.ofAuto().allocateFrom(ValueLayout.JAVA_DOUBLE, x);
        apply(one, one);
        return one.get(ValueLayout.JAVA_DOUBLE, 0);
    }

    private void requireArity(int count) {
        if (count != arity) {
            throw new IllegalArgumentException(this + " takes " + arity + " arguments, not " + count);
        }
    }
}

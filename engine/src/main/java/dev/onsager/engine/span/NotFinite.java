package dev.onsager.engine.span;

/** A vector holds NaN, or is too large to square. The executor then finds out where that began. */
public final class NotFinite extends RuntimeException {
    private NotFinite() {
        super(null, null, false, false);
    }

    public static double check(double value) {
        if (!Double.isFinite(value)) {
            throw new NotFinite();
        }
        return value;
    }
}

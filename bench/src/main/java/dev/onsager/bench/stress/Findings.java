package dev.onsager.bench.stress;

import dev.onsager.bench.support.Text;
import org.jspecify.annotations.Nullable;

/** Prints what a case finds as it goes, and remembers whether every check held. */
@SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency of its own.
final class Findings {
    private boolean passed = true;

    void check(boolean holds, String pattern, @Nullable Object... values) {
        System.out.println((holds ? "  ok    " : "  FAIL  ") + Text.format(pattern, values));
        passed &= holds;
    }

    /** NaN is near nothing. */
    void near(String what, double found, double expected, double tolerance) {
        check(
                Math.abs(found - expected) <= tolerance,
                "%s: %.6g, against %.6g ± %.2g",
                what,
                found,
                expected,
                tolerance);
    }

    void note(String pattern, @Nullable Object... values) {
        System.out.println("        " + Text.format(pattern, values));
    }

    boolean passed() {
        return passed;
    }
}

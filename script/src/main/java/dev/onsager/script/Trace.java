package dev.onsager.script;

import dev.onsager.engine.program.Expr;
import dev.onsager.engine.program.InvalidProgramException;
import dev.onsager.engine.program.Origin;
import dev.onsager.engine.program.ProgramBuilder;
import dev.onsager.script.Values.Sequence;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;

/**
 * One run through a program's text: where it is, how much of the limits it has used, and checks that blame that place.
 */
final class Trace {
    /** Above this, doubles skip whole numbers. */
    private static final double LARGEST_WHOLE = 0x1p53;

    final ProgramBuilder program;
    private Place place = new Place(1, 1);
    private int step;
    private int depth;
    private long work;

    Trace(ProgramBuilder program) {
        this.program = program;
    }

    Place place() {
        return place;
    }

    void moveTo(Place next) {
        place = next;
        program.at(new Origin(next.line(), next.column(), step));
    }

    int step() {
        return step;
    }

    void setStep(int pass) {
        step = pass;
    }

    InvalidProgramException mistake(String problem) {
        return place.mistake(problem);
    }

    InvalidProgramException wrongKind(String what, String expected, Object value) {
        String hint = switch (value) {
            case Values.None _ -> "; is a return missing?";
            case Sequence sequence when !sequence.mutable() -> "; a comma makes a tuple, and decimals take a point";
            default -> "";
        };
        return mistake(what + " must be " + expected + ", not " + Values.describe(value) + hint);
    }

    void spend(long amount) {
        work += amount;
        if (work > Limits.WORK) {
            throw mistake("a program may take up to " + Limits.WORK + " steps to interpret; use shorter loops");
        }
        if (Thread.currentThread().isInterrupted()) {
            throw new CancellationException("interrupted while reading the program");
        }
    }

    void descend() {
        spend(1);
        if (++depth > Limits.DEPTH) {
            throw mistake("expressions and blocks may nest " + Limits.DEPTH + " deep over all calls; use a loop");
        }
    }

    void ascend() {
        depth--;
    }

    Expr numeric(String what, Object value) {
        return switch (value) {
            case Expr expr -> expr;
            case Double number -> program.constant(number);
            default -> throw wrongKind(what, "a number or a vector", value);
        };
    }

    double plain(String what, Object value) {
        if (value instanceof Double number) {
            return number;
        }
        throw wrongKind(what, "a plain number, known before the run", value);
    }

    long whole(String what, Object value) {
        double number = plain(what, value);
        if (Math.abs(number) > LARGEST_WHOLE) {
            throw mistake(what + " is too large: " + number);
        }
        if (number != Math.rint(number)) {
            throw mistake(what + " must be a whole number, not " + number + "; use round or //");
        }
        return (long) number;
    }

    boolean truth(Object value) {
        return switch (value) {
            case Double number -> number != 0;
            case String text -> !text.isEmpty();
            case Sequence sequence -> !sequence.items().isEmpty();
            case Values.None _ -> false;
            case Expr _ ->
                throw mistake("if, and, or and not need a plain number, known before the run, and this is "
                        + Values.describe(value) + "; use where(condition, a, b)");
            default -> true;
        };
    }

    List<Object> items(String what, Object value) {
        if (value instanceof Sequence sequence) {
            return sequence.items();
        }
        throw mistake(what + " must be a list, a tuple or a range, not " + Values.describe(value)
                + (Values.isVector(value)
                        ? "; a vector has no single entries to visit, so act on all of it at once"
                        : ""));
    }

    void extend(List<Object> list, List<Object> more) {
        requireListLength((double) list.size() + more.size());
        spend(more.size());
        list.addAll(more);
    }

    List<Object> copy(List<Object> items) {
        List<Object> copy = new ArrayList<>();
        extend(copy, items);
        return copy;
    }

    void requireListLength(double length) {
        if (length > Limits.LIST_LENGTH) {
            throw mistake(
                    "a list may have up to " + Limits.LIST_LENGTH + " entries; for a vector, use zeros(n) or ones(n)");
        }
    }
}

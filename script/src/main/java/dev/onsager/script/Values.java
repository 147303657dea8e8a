package dev.onsager.script;

import dev.onsager.engine.program.Expr;
import dev.onsager.engine.program.Operator;
import dev.onsager.kernels.Entrywise;
import java.util.AbstractList;
import java.util.List;
import java.util.Objects;

/**
 * What a name can hold. A plain number is a {@link Double}, a run-time scalar or a vector an {@link Expr}, a matrix an
 * {@link Operator}, and a string a {@link String}. A built-in function is a {@link Builtin} or an {@link Entrywise}.
 * The other kinds are declared here.
 */
final class Values {
    private Values() {}

    enum None {
        NONE
    }

    /** A list, or a tuple or range, which cannot be changed. */
    record Sequence(List<Object> items, boolean mutable) {}

    record Closure(Expression.Definition definition, List<Object> defaults, Scope scope) {}

    /** The value of {@code list.append}. */
    record Append(Sequence list) {}

    static Sequence range(long start, long stride, int count) {
        List<Object> numbers = new AbstractList<>() {
            @Override
            public Object get(int index) {
                return (double) (start + stride * Objects.checkIndex(index, count));
            }

            @Override
            public int size() {
                return count;
            }
        };
        return new Sequence(numbers, false);
    }

    static double bit(boolean condition) {
        return condition ? 1 : 0;
    }

    static boolean isVector(Object value) {
        return value instanceof Expr expr && expr.isVector();
    }

    static String describe(Object value) {
        return switch (value) {
            case Double number -> "the number " + Numbers.text(number);
            case Expr expr -> expr.isVector() ? "a vector" : "a run-time scalar";
            case Operator _ -> "a matrix";
            case String _ -> "a string";
            case Sequence sequence -> sequence.mutable() ? "a list" : "a tuple";
            case None _ -> "None";
            default -> "a function";
        };
    }
}

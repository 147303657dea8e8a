package dev.onsager.script;

import dev.onsager.engine.program.Expr;
import dev.onsager.engine.program.Fit;
import dev.onsager.engine.program.Functions;
import dev.onsager.engine.program.Operator;
import dev.onsager.engine.program.ProgramBuilder;
import dev.onsager.kernels.Entrywise;
import dev.onsager.script.Values.None;
import dev.onsager.script.Values.Sequence;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.UnaryOperator;

/** What each {@link Builtin} does. */
final class Library {
    private final Trace trace;
    private final ProgramBuilder program;
    private final Arithmetic arithmetic;
    private final Interpreter interpreter;
    private final DataFiles data;
    private final Map<Npy.StoredMatrix, Loaded> loaded = new HashMap<>();

    private record Loaded(Builtin ensemble, Operator matrix) {}

    Library(Trace trace, Arithmetic arithmetic, Interpreter interpreter, DataFiles data) {
        this.trace = trace;
        this.program = trace.program;
        this.arithmetic = arithmetic;
        this.interpreter = interpreter;
        this.data = data;
    }

    /** There is one argument for each parameter of the function's signature. */
    Object call(Builtin function, Object[] arguments) {
        String what = "an argument of " + Builtin.nameOf(function);
        Object first = arguments[0];
        Object last = arguments[arguments.length - 1];
        return switch (function) {
            case PARAM -> throw trace.mistake("a parameter needs a line of its own: name = param(default)");
            case GOE ->
                first instanceof String file
                        ? loadMatrix(function, file)
                        : program.goe(interpreter.assigned("A"), length(first));
            case GAUSSIAN -> gaussian(first, last);
            case HAAR ->
                program.haar(interpreter.assigned("O"), length(first), length(last instanceof None ? first : last));
            case WIGNER -> program.wigner(interpreter.assigned("A"), length(first), entries(last));
            case IID -> program.iid(interpreter.assigned("X"), length(first), length(arguments[1]), entries(last));
            case DIAG -> Functions.diag(trace.numeric(what, first));
            case NORMAL -> program.normal(length(first));
            case UNIFORM -> program.uniform(length(first));
            case RADEMACHER -> program.rademacher(length(first));
            case BERNOULLI ->
                last instanceof Double p
                        ? program.bernoulli(length(first), p)
                        : program.uniform(length(first)).lessThan(trace.numeric(what, last));
            case POISSON -> program.poisson(length(first), trace.numeric("the rate", last));
            case ZEROS -> program.zeros(length(first));
            case ONES -> program.ones(length(first));
            case LOAD -> program.vector(data.vector(string("the file's name", first), trace.place()));
            case CLIP -> clip(what, first, arguments[1], last);
            case DERIVATIVE -> Functions.derivative(callback("the function", first), trace.numeric(what, last));
            case MEAN -> first instanceof Double ? first : Functions.mean(trace.numeric(what, first));
            case SUM -> Values.isVector(first) ? arithmetic.sum((Expr) first) : sum(trace.items(what, first));
            case ROLL -> Functions.roll(trace.numeric(what, first), trace.whole("the shift", last));
            case SORT -> Functions.sort(trace.numeric(what, first));
            case OUTER -> Functions.outer(trace.numeric(what, first), trace.numeric(what, last));
            case DEBIASED -> {
                Operator matrix = arithmetic.applied(matrix(function, first));
                Expr operand = trace.numeric(what, arguments[1]);
                yield isSet("measured", last) ? matrix.debiasedByMeasurement(operand) : matrix.debiased(operand);
            }
            case ARGMIN -> argmin(matrix(function, first), arguments[1], arguments[2], isSet("intercept", last));
            case TRACK, CORRELATION, DISTRIBUTION -> {
                report(function, string("a " + Builtin.nameOf(function) + "'s name", first), last);
                yield None.NONE;
            }
            case LEN -> (double) size(first);
            case RANGE -> arguments[1] instanceof None ? range(0.0, first, last) : range(first, arguments[1], last);
            case ENUMERATE -> pairs(Values.range(0, 1, Integer.MAX_VALUE).items(), trace.items(what, first));
            case ZIP -> pairs(trace.items(what, first), trace.items(what, last));
            case MIN -> extreme(what, Entrywise.MINIMUM, first, last);
            case MAX -> extreme(what, Entrywise.MAXIMUM, first, last);
            case INT -> Math.copySign(Math.floor(Math.abs(trace.plain(what, first))), (Double) first) + 0.0;
            case STR -> first instanceof String ? first : Numbers.text(trace.plain(what, first));
        };
    }

    private void report(Builtin kind, String name, Object value) {
        if (kind == Builtin.CORRELATION) {
            program.correlation(name, trace.numeric("the value of a correlation", value));
        } else if (kind == Builtin.DISTRIBUTION) {
            program.distribution(name, trace.numeric("the value of a distribution", value));
        } else if (value instanceof Sequence list && list.mutable()) {
            program.track(name, tracked(list, 1));
        } else {
            program.track(name, trace.numeric("a tracked value", value));
        }
    }

    private List<Object> tracked(Sequence list, int depth) {
        if (depth > Limits.TRACK_DEPTH) {
            throw trace.mistake("tracked lists may nest " + Limits.TRACK_DEPTH + " deep");
        }
        List<Object> values = new ArrayList<>();
        for (Object item : list.items()) {
            trace.spend(Limits.TRACK_WORK);
            values.add(
                    item instanceof Sequence inner
                            ? tracked(inner, depth + 1)
                            : trace.numeric("a tracked value", item));
        }
        return values;
    }

    private Object argmin(Operator matrix, Object loss, Object penalty, boolean intercept) {
        UnaryOperator<Expr> ofRows = callback("the loss", loss);
        UnaryOperator<Expr> ofColumns =
                penalty instanceof None ? _ -> program.constant(0) : callback("the penalty", penalty);
        if (!intercept) {
            return matrix.argmin(ofRows, ofColumns);
        }
        Fit fit = matrix.argminWithIntercept(ofRows, ofColumns);
        return new Sequence(List.of(fit.weights(), fit.intercept()), false);
    }

    private Operator gaussian(Object rows, Object columns) {
        if ((rows instanceof String) != (columns instanceof None)) {
            throw trace.mistake("gaussian takes two lengths, as in gaussian(n, d), or the name of a file");
        }
        return rows instanceof String file
                ? loadMatrix(Builtin.GAUSSIAN, file)
                : program.gaussian(interpreter.assigned("X"), length(rows), length(columns));
    }

    /** A file named twice is one matrix: as two, its copies would be predicted as independent. */
    private Operator loadMatrix(Builtin ensemble, String file) {
        Npy.StoredMatrix stored = data.matrix(file, trace.place());
        Loaded known = loaded.get(stored);
        if (known == null) {
            known = new Loaded(
                    ensemble,
                    ensemble == Builtin.GOE
                            ? program.goe(interpreter.assigned("A"), stored.entries())
                            : program.gaussian(interpreter.assigned("X"), stored.entries(), stored.transposed()));
            loaded.put(stored, known);
        }
        if (known.ensemble() != ensemble) {
            throw trace.mistake(file + " is used with both goe and gaussian; choose one");
        }
        return known.matrix();
    }

    private Object clip(String what, Object x, Object low, Object high) {
        Object raised = low instanceof None ? x : arithmetic.entrywise(what, Entrywise.MAXIMUM, x, low);
        return high instanceof None ? raised : arithmetic.entrywise(what, Entrywise.MINIMUM, raised, high);
    }

    private LongFunction<Expr> entries(Object function) {
        Function<Object, Expr> draw =
                function("the law of the entries", "rademacher or lambda k: uniform(k) - 0.5", function);
        return length -> draw.apply((double) length);
    }

    private UnaryOperator<Expr> callback(String what, Object function) {
        return function(what, "lambda w: w**2 / 2", function)::apply;
    }

    private Function<Object, Expr> function(String what, String example, Object function) {
        if (!(function instanceof Values.Closure || function instanceof Entrywise || function instanceof Builtin)) {
            throw trace.wrongKind(what, "a def or a lambda, such as " + example, function);
        }
        return x -> trace.numeric("the result of " + what, interpreter.call(function, List.of(x), Map.of()));
    }

    private Object sum(List<Object> terms) {
        Object total = 0.0;
        for (int i = 0; i < terms.size(); i++) {
            trace.spend(1);
            total = i == 0 ? terms.get(i) : arithmetic.binary("+", total, terms.get(i));
        }
        return total;
    }

    private Object extreme(String what, Entrywise function, Object first, Object second) {
        boolean ofList = second instanceof None && first instanceof Sequence;
        List<Object> candidates = ofList ? trace.items(what, first) : List.of(first, second);
        if (candidates.isEmpty()) {
            throw trace.mistake(what + " is an empty list");
        }
        Object best = candidates.getFirst();
        for (Object candidate : candidates) {
            trace.spend(1);
            if (Values.isVector(candidate)) {
                throw trace.mistake("min and max take scalars; for vectors, use " + Builtin.nameOf(function)
                        + "(a, b), entry by entry");
            }
            best = arithmetic.entrywise(what, function, best, candidate);
        }
        return best;
    }

    private long size(Object value) {
        return switch (value) {
            case Expr vector when vector.isVector() -> vector.length();
            case Operator matrix -> matrix.rows();
            case Sequence sequence -> sequence.items().size();
            default -> throw trace.wrongKind("the argument of len", "a vector, a matrix or a list", value);
        };
    }

    private Sequence range(Object from, Object to, Object by) {
        long start = trace.whole("the start of a range", from);
        long stop = trace.whole("the end of a range", to);
        long stride = by instanceof None ? 1 : trace.whole("the step of a range", by);
        if (stride == 0) {
            throw trace.mistake("the step of a range cannot be 0");
        }
        long count = Math.max(0, Math.ceilDiv(stop - start, stride));
        if (count > Limits.WORK) {
            throw trace.mistake("a range may have up to " + Limits.WORK + " numbers, not " + count);
        }
        return Values.range(start, stride, (int) count);
    }

    private Sequence pairs(List<Object> firsts, List<Object> seconds) {
        int count = Math.min(firsts.size(), seconds.size());
        trace.requireListLength(count);
        List<Object> pairs = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            trace.spend(4);
            pairs.add(new Sequence(List.of(firsts.get(i), seconds.get(i)), false));
        }
        return new Sequence(pairs, false);
    }

    private long length(Object value) {
        if (value instanceof Sequence shape && shape.items().size() == 1) {
            return trace.whole("a length", shape.items().getFirst());
        }
        return trace.whole("a length", value);
    }

    private boolean isSet(String flag, Object value) {
        if (value instanceof None || value instanceof Double) {
            return value instanceof Double number && number != 0;
        }
        throw trace.wrongKind(flag, "True or False", value);
    }

    private String string(String what, Object value) {
        if (value instanceof String text) {
            return text;
        }
        throw trace.wrongKind(what, "a string in quotes", value);
    }

    private Operator matrix(Builtin function, Object value) {
        if (value instanceof Operator matrix) {
            return matrix;
        }
        throw trace.wrongKind("the first argument of " + Builtin.nameOf(function), "a matrix", value);
    }
}

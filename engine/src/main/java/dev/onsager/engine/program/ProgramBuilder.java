package dev.onsager.engine.program;

import dev.onsager.engine.graph.Graph;
import dev.onsager.engine.graph.Law;
import dev.onsager.engine.graph.Operation;
import dev.onsager.engine.graph.Place;
import dev.onsager.engine.matrix.Direction;
import dev.onsager.engine.matrix.Ensemble;
import dev.onsager.engine.matrix.Gaussian;
import dev.onsager.engine.matrix.Goe;
import dev.onsager.engine.matrix.Haar;
import dev.onsager.engine.matrix.Iid;
import dev.onsager.engine.matrix.RandomMatrix;
import dev.onsager.engine.matrix.Wigner;
import dev.onsager.kernels.Entrywise;
import dev.onsager.kernels.Matrix;
import java.lang.foreign.MemorySegment;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Writes down a method: its parameters, matrices, draws and outputs. Nothing is computed here; each call adds to a
 * graph. Every method throws {@link InvalidProgramException} for a mistake.
 */
public final class ProgramBuilder {
    /** The most entries in a vector. */
    public static final long MAX_LENGTH = 1L << 36;

    final Graph graph = new Graph((place, problem) ->
            new InvalidProgramException(new Origin(place.line(), place.column(), place.step()), problem));
    private final Map<String, Double> overrides;
    private final Map<String, Double> parameters = new LinkedHashMap<>();

    ProgramBuilder(Map<String, Double> overrides) {
        this.overrides = overrides;
    }

    /**
     * Says where the next operations are written, for error messages. Without it, steps are counted from the tracks.
     *
     * @param origin the place
     */
    public void at(Origin origin) {
        graph.moveTo(new Place(origin.line(), origin.column(), origin.step()));
    }

    /**
     * Declares a parameter.
     *
     * @param name its name, used once
     * @param fallback its default
     * @return its value in this program
     */
    public double param(String name, double fallback) {
        double value = overrides.getOrDefault(name, fallback);
        if (!Double.isFinite(value)) {
            throw graph.mistake("parameter " + name + " must be a finite number, not " + value);
        }
        if (parameters.put(name, value) != null) {
            throw graph.mistake("parameter " + name + " is declared twice");
        }
        return value;
    }

    /**
     * Declares a parameter that is a whole number, such as a length or a number of steps.
     *
     * @param name its name, used once
     * @param fallback its default
     * @return its value in this program
     */
    public long size(String name, long fallback) {
        double value = param(name, (double) fallback);
        if (value != Math.rint(value) || value < 0) {
            throw graph.mistake("parameter " + name + " must be a whole number, not " + value);
        }
        return (long) value;
    }

    /**
     * Makes a plain number usable in expressions.
     *
     * @param value the number
     * @return a scalar
     */
    public Expr constant(double value) {
        return new Expr(graph, graph.constant(value));
    }

    /**
     * Draws a symmetric matrix with N(0, 1/n) entries off the diagonal and N(0, 2/n) on it.
     *
     * @param name its name in results
     * @param n its size
     * @return the matrix
     */
    public Operator goe(String name, long n) {
        return matrix(name, length(n), n, new Goe(), 1.0 / n, null);
    }

    /**
     * Uses the caller's symmetric matrix, without copying. It is predicted as a GOE matrix of the same mean square
     * entry.
     *
     * @param name its name in results
     * @param entries both triangles, in memory that any thread may read while the program runs
     * @return the matrix
     */
    public Operator goe(String name, Matrix entries) {
        OwnData.requireSymmetric(graph, name, entries);
        long n = length(entries.rows());
        return matrix(
                name,
                n,
                n,
                new Goe(),
                OwnData.meanSquare(graph, name, entries),
                new RandomMatrix.Given(entries, false));
    }

    /**
     * Draws an n × d matrix with independent N(0, 1/d) entries.
     *
     * @param name its name in results
     * @param n its rows
     * @param d its columns
     * @return the matrix
     */
    public Operator gaussian(String name, long n, long d) {
        return matrix(name, length(n), length(d), new Gaussian(), 1.0 / d, null);
    }

    /**
     * Uses the caller's matrix, without copying. It is predicted as a Gaussian matrix of the same mean square entry.
     *
     * @param name its name in results
     * @param entries in memory that any thread may read while the program runs
     * @param transposed whether {@code entries} holds the transpose, as a row-major array does
     * @return the matrix
     */
    public Operator gaussian(String name, Matrix entries, boolean transposed) {
        long n = length(transposed ? entries.columns() : entries.rows());
        long d = length(transposed ? entries.rows() : entries.columns());
        return matrix(
                name,
                n,
                d,
                new Gaussian(),
                OwnData.meanSquare(graph, name, entries),
                new RandomMatrix.Given(entries, transposed));
    }

    /**
     * Draws a matrix with orthonormal columns, uniformly among all such. With {@link Functions#diag} it gives any
     * rotation-invariant matrix.
     *
     * @param name its name in results
     * @param n its rows
     * @param m its columns, no more than its rows
     * @return the matrix
     */
    public Operator haar(String name, long n, long m) {
        if (length(m) > length(n)) {
            throw graph.mistake(m + " columns of length " + n
                    + " cannot be orthonormal; for orthonormal rows, use the transpose of haar(" + m + ", " + n + ")");
        }
        return matrix(name, n, m, new Haar(), 1.0 / n, null);
    }

    /**
     * Draws a symmetric matrix whose entries have any law, divided by √n, and times √2 on the diagonal. It is predicted
     * as the GOE matrix of the same variance, and cannot be lazy or be coupled.
     *
     * @param name its name in results
     * @param n its size
     * @param entries makes a vector of a given length from new draws and entrywise functions, as {@link #rademacher}
     *     does; its mean must be 0
     * @return the matrix
     */
    public Operator wigner(String name, long n, LongFunction<Expr> entries) {
        OwnEntries own = OwnEntries.of(graph, entries, length(n));
        return matrix(name, n, n, new Wigner(own.law(), own.varianceError()), own.variance() / n, null);
    }

    /**
     * Draws an n × d matrix whose entries have any law, divided by √d. It is predicted as the Gaussian matrix of the
     * same variance, and cannot be lazy or be coupled.
     *
     * @param name its name in results
     * @param n its rows
     * @param d its columns
     * @param entries as for {@link #wigner}
     * @return the matrix
     */
    public Operator iid(String name, long n, long d, LongFunction<Expr> entries) {
        OwnEntries own = OwnEntries.of(graph, entries, length(d));
        return matrix(name, length(n), d, new Iid(own.law(), own.varianceError()), own.variance() / d, null);
    }

    /**
     * Uses the caller's vector.
     *
     * @param entries finite off-heap doubles that any thread may read while the program runs
     * @return the vector
     */
    public Expr vector(MemorySegment entries) {
        long n = length(entries.byteSize() / Double.BYTES);
        OwnData.meanSquare(graph, "the vector", Matrix.of(entries, n, 1, n));
        return new Expr(graph, graph.source(new Operation.Loaded(entries), n));
    }

    /**
     * Draws a vector.
     *
     * @param n its length
     * @return independent N(0, 1) entries
     */
    public Expr normal(long n) {
        return draw(Law.NORMAL, 0, n);
    }

    /**
     * Draws a vector.
     *
     * @param n its length
     * @return independent entries, uniform on (0, 1)
     */
    public Expr uniform(long n) {
        return draw(Law.UNIFORM, 0, n);
    }

    /**
     * Draws a vector.
     *
     * @param n its length
     * @return independent fair signs
     */
    public Expr rademacher(long n) {
        return bernoulli(n, 0.5).times(2).minus(1);
    }

    /**
     * Draws a vector.
     *
     * @param n its length
     * @param p the probability of a 1
     * @return independent zeros and ones
     */
    public Expr bernoulli(long n, double p) {
        if (!(p >= 0 && p <= 1)) {
            throw graph.mistake("a probability must lie between 0 and 1, not " + p);
        }
        return draw(Law.BERNOULLI, p, n);
    }

    /**
     * Draws a vector.
     *
     * @param n its length
     * @param rate the mean, which is not negative: a scalar, or a vector with one for each entry
     * @return independent Poisson counts
     */
    public Expr poisson(long n, Expr rate) {
        if (rate.in(graph).operation() instanceof Operation.Constant(double value) && !(value >= 0)) {
            throw graph.mistake("a rate cannot be negative, and this is " + value);
        }
        return Functions.apply(Entrywise.POISSON_QUANTILE, uniform(n), rate);
    }

    /**
     * Makes a constant vector.
     *
     * @param n its length
     * @return all zeros
     */
    public Expr zeros(long n) {
        return new Expr(graph, graph.spread(graph.constant(0), length(n)));
    }

    /**
     * Makes a constant vector.
     *
     * @param n its length
     * @return all ones
     */
    public Expr ones(long n) {
        return new Expr(graph, graph.spread(graph.constant(1), length(n)));
    }

    /**
     * Appends to a series. A scalar is predicted and simulated; a vector is an iterate, whose coupling error is
     * measured.
     *
     * @param name the series
     * @param value a scalar, or a vector as long as the series' others
     */
    public void track(String name, Expr value) {
        graph.track(name, value.in(graph));
    }

    /**
     * Appends to one series for each entry of a list, named {@code name[0]}, {@code name[1]} and so on. A list of lists
     * gives {@code name[0][0]}. The series are drawn in one chart.
     *
     * @param name the start of their names
     * @param values each an {@link Expr}, or a list of this kind
     */
    public void track(String name, List<?> values) {
        if (values.isEmpty()) {
            throw graph.mistake("the list for track " + name + " is empty");
        }
        for (int i = 0; i < values.size(); i++) {
            String entry = name + "[" + i + "]";
            switch (values.get(i)) {
                case Expr value -> track(entry, value);
                case List<?> list -> track(entry, list);
                case null, default -> throw graph.mistake("track " + entry + " is neither an Expr nor a list");
            }
        }
    }

    /**
     * Appends a vector to a series, of which the mean of xₛ·xₜ is predicted and simulated for all s and t. A run holds
     * all its vectors.
     *
     * @param name the series
     * @param x as long as the series' others
     */
    public void correlation(String name, Expr x) {
        graph.track(Operation.Track.Kind.CORRELATION, name, x.in(graph));
    }

    /**
     * Appends the law of a vector's entries to a series. Its quantiles and atoms are predicted and simulated.
     *
     * @param name the series
     * @param v as long as the series' others
     */
    public void distribution(String name, Expr v) {
        graph.track(Operation.Track.Kind.DISTRIBUTION, name, v.in(graph));
    }

    Map<String, Double> finish() {
        for (String name : overrides.keySet()) {
            if (!parameters.containsKey(name)) {
                throw new InvalidProgramException("unknown parameter " + name + "; the program has "
                        + (parameters.isEmpty() ? "none" : String.join(", ", parameters.keySet())));
            }
        }
        graph.finish();
        return parameters;
    }

    private Expr draw(Law law, double probability, long n) {
        return new Expr(graph, graph.draw(law, probability, length(n)));
    }

    private Operator matrix(
            String name,
            long rows,
            long columns,
            Ensemble ensemble,
            double variance,
            RandomMatrix.@Nullable Given given) {
        return Operator.of(graph, new Direction(graph.matrix(name, rows, columns, ensemble, variance, given), false));
    }

    private long length(long n) {
        if (n < 1 || n > MAX_LENGTH) {
            throw graph.mistake("a length must lie between 1 and " + MAX_LENGTH + ", not " + n);
        }
        return n;
    }
}

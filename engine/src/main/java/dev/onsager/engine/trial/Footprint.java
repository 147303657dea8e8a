package dev.onsager.engine.trial;

import dev.onsager.engine.graph.Graph;
import dev.onsager.engine.graph.Node;
import dev.onsager.engine.graph.Operation;
import dev.onsager.engine.graph.Side;
import dev.onsager.engine.matrix.Direction;
import dev.onsager.engine.matrix.HiddenRows;
import dev.onsager.engine.matrix.Invariant;
import dev.onsager.engine.matrix.RandomMatrix;
import dev.onsager.engine.plan.Plan;
import dev.onsager.engine.plan.Space;
import dev.onsager.engine.program.InvalidProgramException;
import dev.onsager.engine.result.Storage;
import dev.onsager.engine.rows.MemoryPool;
import dev.onsager.engine.rows.MemoryShortage;
import dev.onsager.engine.rows.Rows;
import dev.onsager.engine.saddle.Hessian;
import dev.onsager.engine.span.Span;
import dev.onsager.kernels.GrowingQr;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a trial holds its matrices, and the memory that takes.
 * @param apart the comparison process's plan, if it has one of its own
 * @param processes 2 if that process runs in lockstep with the method instead, and otherwise 1
 * @param keptGaussians how many of a lazy matrix's Gaussian columns each span stores; it generates the others in each
 *     pass
 */
public record Footprint(
        Plan plan, @Nullable Plan apart, TermUses terms, int processes, Storage storage, int keptGaussians) {
    /** Gaussian columns are stored while they leave this share of the memory free. */
    private static final double RESERVE = 0.03;
    /** The products, in each direction, that a solver typically needs for one saddle update. */
    private static final int SMOOTH_SOLVE = 40, KINKED_SOLVE = 1000;

    /** Nanoseconds to generate a stored entry and to read it, fitted to the benchmarks' storage grid. */
    private static final double GENERATE = 0.6, READ = 0.1;

    /** Nanoseconds for one floating-point operation of a QR factorisation. */
    private static final double FLOP = 0.02;

    /** A hard solve can factor a stored matrix and not a lazy one, so the lazy one must save these nanoseconds. */
    private static final double HARD_SOLVE = 2e7;

    /** Nanoseconds to queue one operation. */
    private static final double STEP = 1000;

    /**
     * A lazy matrix's k products take k² times: a constant, this for each row and column, and this for each product.
     */
    private static final double LAZY = 120, LAZY_LENGTH = 0.1, LAZY_PRODUCT = 0.3;

    /** The fastest allowed way that fits in {@code limit} bytes. */
    public static Footprint choose(Plan plan, @Nullable Plan apart, int processes, Storage requested, long limit) {
        boolean mayBeLazy = plan.productCount() <= Graph.MAX_REMEMBERED;
        if (requested == Storage.LAZY && !mayBeLazy) {
            throw new InvalidProgramException("a lazy matrix remembers every product, and may have up to "
                    + Graph.MAX_REMEMBERED + "; use a stored one, or fewer steps");
        }
        plan.matrices().forEach(matrix -> require(matrix, requested));
        TermUses terms = new TermUses(plan);
        boolean lazyIsFaster = mayBeLazy
                && nanoseconds(plan, apart, processes, true) + (plan.hasSaddles() ? HARD_SOLVE : 0)
                        < nanoseconds(plan, apart, processes, false);
        Storage wanted = requested == Storage.AUTO && lazyIsFaster ? Storage.LAZY : requested;
        if (wanted == Storage.AUTO) {
            wanted = new Footprint(plan, apart, terms, processes, Storage.STORED, 0).bytes() <= limit
                            || plan.matrices().stream()
                                    .noneMatch(matrix -> matrix.ensemble().canStream())
                    ? Storage.STORED
                    : Storage.STREAMED;
        }
        Footprint least = new Footprint(plan, apart, terms, processes, wanted, 0);
        if (least.bytes() <= limit) {
            return least.keepingWhatFits((1 - RESERVE) * (double) limit);
        }
        String advice = "use smaller sizes or fewer steps";
        for (Storage other : mayBeLazy ? List.of(Storage.STREAMED, Storage.LAZY) : List.of(Storage.STREAMED)) {
            long bytes = new Footprint(plan, apart, terms, processes, other, 0).bytes();
            boolean allowed = plan.matrices().stream().allMatch(matrix -> objection(matrix, other) == null);
            advice = allowed && bytes <= limit ? "a " + name(other) + " one needs " + MemoryPool.format(bytes) : advice;
        }
        throw new MemoryShortage(
                "a trial with a " + name(least.storage) + " matrix needs " + MemoryPool.format(least.bytes())
                        + " of memory, but " + MemoryPool.format(limit) + " is available; " + advice);
    }

    private static void require(RandomMatrix matrix, Storage storage) {
        String objection = objection(matrix, storage);
        if (objection != null) {
            throw new InvalidProgramException(matrix.name() + " cannot be " + name(storage) + ": " + objection);
        }
    }

    private static @Nullable String objection(RandomMatrix matrix, Storage storage) {
        if (storage == Storage.LAZY && !(matrix.ensemble() instanceof Invariant)) {
            return "a lazy matrix is Gaussian by construction, whatever the law of the entries; use a stored or streamed one";
        }
        return storage == Storage.STREAMED && !matrix.ensemble().canStream()
                ? "each column of a haar matrix depends on all before it; use a lazy or stored one"
                : null;
    }

    public long bytes() {
        double bytes = plan.matrices().stream()
                        .filter(this::isStored)
                        .mapToDouble(RandomMatrix::storedDoubles)
                        .sum()
                * Double.BYTES;
        bytes += plan.nodesOf(Operation.Saddle.class).stream()
                .map(node -> Objects.requireNonNull(Plan.direction(node)))
                .distinct()
                .filter(direction -> !isLazy(direction.matrix()))
                .mapToDouble(Hessian::bytes)
                .sum();
        boolean anyDense = !plan.matrices().stream().allMatch(this::isLazy);
        if (apart != null) {
            for (Space space : apart.spaces()) {
                long tracked = apart.tracks().values().stream()
                        .flatMap(List::stream)
                        .filter(value -> value.length() == space.length())
                        .count();
                bytes += (double) Rows.bytes(space.length())
                        * (double) (tracked + space.mostLive(1) + space.solverColumns());
            }
        }
        for (Space space : spaces()) {
            // Results are formed while earlier vectors are still held, and so are a dense product's operands.
            long passing = (long) processes * (space.mostResults() + (anyDense ? space.mostOperands() : 0));
            bytes += (double) layout(space)
                    .bytes(space.mostLive(processes)
                            + passing
                            + (anyDense && processes == 1 ? terms.mostHeld(space) : 0)
                            + space.solverColumns());
        }
        return (long) bytes;
    }

    /** The method's, and any lengths that only the comparison process has. */
    List<Space> spaces() {
        Map<Long, Space> all = new LinkedHashMap<>();
        Stream.concat(plan.spaces().stream(), Stream.ofNullable(apart).flatMap(other -> other.spaces().stream()))
                .forEach(space -> all.putIfAbsent(space.length(), space));
        return List.copyOf(all.values());
    }

    Span.Layout layout(Space space) {
        long operands = 0, written = 0, generated = 0;
        for (Direction direction : plan.products().keySet()) {
            long products = products(plan, direction);
            boolean lazy = isLazy(direction.matrix());
            if (direction.columns() == space.length() && products > 0 && needsCoordinates(direction)) {
                operands += products;
                // The first operand is the same in both processes.
                boolean shared =
                        plan.products(direction).getFirst().inputs().stream().noneMatch(Node::dependsOnMatrix);
                written += processes * products - (shared && products > space.mostOperands() ? processes - 1 : 0);
            }
            long compared = apart == null ? 0 : products(apart, direction);
            if (direction.columns() == space.length()) {
                operands += compared;
                written += compared;
            }
            if (direction.rows() == space.length()) {
                generated += lazy ? compared : 0;
                written += lazy
                        ? 0
                        : compared
                                + (direction.transposed()
                                        ? 0
                                        : hiddenRows(direction.matrix()).count());
                generated += lazy ? processes * products : 0;
                written += lazy ? 0 : (processes - 1) * products;
            }
        }
        long most = Math.min(space.length(), Integer.MAX_VALUE / 4);
        GrowingQr.Shape shape = new GrowingQr.Shape(
                space.length(), (int) Math.min(written, most), (int) Math.min(generated, most), keptGaussians);
        long lists =
                3L * shape.generated() + (6L * processes - 5) * space.operands() + (apart == null ? 0 : 6 * operands);
        return new Span.Layout(
                shape,
                operands,
                processes * space.mostOperands(),
                generated > 0 ? processes * space.mostResults() : 0,
                lists);
    }

    /** Whether the operands go into the span. */
    boolean needsCoordinates(Direction direction) {
        return isLazy(direction.matrix()) || processes == 2;
    }

    boolean isLazy(RandomMatrix matrix) {
        return storage == Storage.LAZY && matrix.isInvariant();
    }

    /** In a program with several ensembles, one that cannot be held in the chosen way is stored. */
    boolean isStored(RandomMatrix matrix) {
        return matrix.given() == null
                && !isLazy(matrix)
                && !(storage == Storage.STREAMED && matrix.ensemble().canStream());
    }

    /** A stored matrix needs them for the coupling alone. */
    HiddenRows hiddenRows(RandomMatrix matrix) {
        Direction transpose = new Direction(matrix, true);
        long own = plan.products(transpose).size();
        long coupled = apart == null
                ? (processes - 1) * own
                : apart.products(transpose).size();
        return HiddenRows.of(matrix, coupled + (isLazy(matrix) ? own : 0));
    }

    private Footprint keepingWhatFits(double limit) {
        Footprint all = new Footprint(plan, apart, terms, processes, storage, Integer.MAX_VALUE);
        if ((double) all.bytes() <= limit) {
            return all;
        }
        int kept = 0;
        for (int step = 1 << 20; step > 0; step /= 2) {
            kept += (double) new Footprint(plan, apart, terms, processes, storage, kept + step).bytes() <= limit
                    ? step
                    : 0;
        }
        return new Footprint(plan, apart, terms, processes, storage, kept);
    }

    /** A rough time of one trial on two cores, whichever way is asked for. */
    public double seconds() {
        double rowWork = plan.steps().stream()
                .mapToDouble(step -> STEP + READ * (double) step.node().length())
                .sum();
        return (rowWork
                        + Math.min(
                                nanoseconds(plan, apart, processes, true), nanoseconds(plan, apart, processes, false)))
                / 1e9;
    }

    /** Depends on the program alone, so that the same seed gives the same sample on any machine. */
    private static double nanoseconds(Plan plan, @Nullable Plan apart, int processes, boolean lazy) {
        double time = 0;
        for (Direction direction : plan.products().keySet()) {
            double k = (double) (products(plan, direction) + (apart == null ? 0 : products(apart, direction)));
            RandomMatrix matrix = direction.matrix();
            if (lazy && matrix.isInvariant()) {
                // A coupling on a stored matrix keeps much of the lazy matrix's algebra.
                time += k
                        * k
                        / processes
                        * (LAZY + LAZY_LENGTH * (double) (direction.rows() + direction.columns()) + LAZY_PRODUCT * k);
            } else {
                double making = GENERATE * matrix.storedDoubles()
                        + FLOP * matrix.ensemble().flopsToStore((double) matrix.rows(), (double) matrix.columns());
                time += (direction.transposed() ? 0 : making) + READ * k * matrix.storedDoubles();
            }
        }
        return time;
    }

    private static long products(Plan plan, Direction direction) {
        long products = 0;
        for (Node node : plan.products(direction)) {
            products += node.operation() instanceof Operation.Saddle saddle
                    ? isSmooth(saddle.rowSide()) && isSmooth(saddle.columnSide()) ? SMOOTH_SOLVE : KINKED_SOLVE
                    : 1;
        }
        return products;
    }

    private static boolean isSmooth(Side side) {
        return side instanceof Side.Formula formula && formula.smooth();
    }

    private static String name(Storage storage) {
        return storage.name().toLowerCase(Locale.ROOT);
    }
}

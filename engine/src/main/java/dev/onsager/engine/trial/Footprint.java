package dev.onsager.engine.trial;

import dev.onsager.engine.InsufficientMemoryException;
import dev.onsager.engine.graph.Direction;
import dev.onsager.engine.graph.Node;
import dev.onsager.engine.graph.Operation;
import dev.onsager.engine.graph.RandomMatrix;
import dev.onsager.engine.graph.Side;
import dev.onsager.engine.plan.Plan;
import dev.onsager.engine.plan.Space;
import dev.onsager.engine.result.Storage;
import dev.onsager.engine.rows.MemoryPool;
import dev.onsager.engine.rows.Rows;
import dev.onsager.engine.span.Span;
import java.util.List;
import java.util.Locale;

/**
 * How a trial holds its matrices, and the memory that takes.
 *
 * @param regenerates whether a lazy matrix generates its Gaussian columns again in each sweep, which halves its memory
 */
public record Footprint(Plan plan, int lanes, Storage storage, boolean regenerates) {
    /** The products, in each direction, that a solver typically needs for one saddle update. */
    private static final int SMOOTH_SOLVE = 40, KINKED_SOLVE = 1000;

    /** Rough nanoseconds: to generate an entry, to read one, and for a lazy matrix's row times squared products. */
    private static final double GENERATE = 1, READ = 0.25, LAZY_ROW = 0.5;

    /** The first of the allowed ways that fits in {@code limit} bytes, fastest first. */
    public static Footprint choose(Plan plan, int lanes, Storage requested, long limit) {
        Storage wanted = requested == Storage.AUTO && lazyIsFaster(plan) ? Storage.LAZY : requested;
        List<Footprint> ways = switch (wanted) {
            case LAZY -> List.of(new Footprint(plan, lanes, wanted, false), new Footprint(plan, lanes, wanted, true));
            case AUTO ->
                List.of(
                        new Footprint(plan, lanes, Storage.STORED, false),
                        new Footprint(plan, lanes, Storage.STREAMED, false));
            case STORED, STREAMED -> List.of(new Footprint(plan, lanes, wanted, false));
        };
        for (Footprint way : ways) {
            if (way.bytes() <= limit) {
                return way;
            }
        }
        Footprint least = ways.getLast();
        String advice = "use smaller sizes or fewer steps";
        for (Storage other : List.of(Storage.STREAMED, Storage.LAZY)) {
            long bytes = new Footprint(plan, lanes, other, true).bytes();
            advice = bytes <= limit ? "a " + name(other) + " one needs " + MemoryPool.format(bytes) : advice;
        }
        throw new InsufficientMemoryException(
                "a trial with a " + name(least.storage) + " matrix needs " + MemoryPool.format(least.bytes())
                        + " of memory, but " + MemoryPool.format(limit) + " is available; " + advice);
    }

    public long bytes() {
        double bytes = 0;
        for (RandomMatrix matrix : plan.matrices()) {
            bytes += storage == Storage.STORED && matrix.given() == null
                    ? (double) DenseMatrix.doubles(matrix) * Double.BYTES
                    : 0;
        }
        for (Space space : plan.spaces()) {
            // An operand is held beside its remainder for one sweep; a dense product's results are in memory too.
            int passing = storage == Storage.LAZY ? 2 * lanes - 1 : 2 * lanes;
            long spanned = spanColumns(space);
            long anchors = operands(space) > Span.SHORT_RUN ? lanes : 0;
            long columns = Math.min(spanned, space.length()) + anchors + space.mostLive(lanes) + passing;
            bytes += (double) (columns + space.solverColumns()) * (double) Rows.bytes(space.length());
        }
        return (long) bytes;
    }

    /** How many Gaussian vectors to take into a span along with each operand. */
    int spares(Space space) {
        boolean getsResults = plan.products().entrySet().stream()
                .anyMatch(entry -> isLazy(entry.getKey())
                        && entry.getKey().rows() == space.length()
                        && !entry.getValue().isEmpty());
        return getsResults ? lanes : 0;
    }

    private long operands(Space space) {
        return plan.products().keySet().stream()
                .filter(direction ->
                        direction.columns() == space.length() && (isLazy(direction) || lanes > 1 || plan.debiases()))
                .mapToLong(direction -> (isLazy(direction) ? 1 : lanes) * products(plan, direction))
                .sum();
    }

    private long spanColumns(Space space) {
        long columns = 0;
        for (Direction direction : plan.products().keySet()) {
            long products = products(plan, direction);
            long debiased =
                    plan.products(direction).stream().filter(Plan::isDebiased).count();
            if (direction.columns() == space.length()) {
                columns += isLazy(direction) ? lanes * products : debiased + (lanes - 1) * products;
                // The first operand is the same in both lanes.
                columns -= isLazy(direction)
                                && products > 0
                                && !plan.products(direction).getFirst().inputs().stream()
                                        .anyMatch(Node::dependsOnMatrix)
                        ? lanes - 1
                        : 0;
            }
            if (direction.rows() == space.length()) {
                columns += isLazy(direction) ? (regenerates ? 0 : lanes * products) : (lanes - 1) * products;
            }
        }
        return columns;
    }

    private boolean isLazy(Direction direction) {
        return storage == Storage.LAZY && direction.matrix().given() == null;
    }

    /** Depends on the program alone, so that the same seed gives the same sample on any machine. */
    private static boolean lazyIsFaster(Plan plan) {
        double saving = 0;
        for (Direction direction : plan.products().keySet()) {
            if (direction.matrix().given() == null) {
                double k = (double) products(plan, direction);
                double entries = (double) DenseMatrix.doubles(direction.matrix());
                double generation = direction.transposed() ? 0 : GENERATE;
                saving += entries * (generation + READ * k) - LAZY_ROW * k * k * ((double) direction.columns() + 4 * k);
            }
        }
        return saving > 0;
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

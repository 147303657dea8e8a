package dev.onsager.engine.evolution;

import dev.onsager.engine.graph.Node;
import dev.onsager.engine.graph.Operation;
import dev.onsager.engine.plan.Plan;
import dev.onsager.engine.plan.Recall;
import dev.onsager.engine.plan.Space;
import dev.onsager.engine.span.Span;
import dev.onsager.kernels.GrowingQr;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * How many particles a state evolution uses.
 *
 * @param populations independent ones, whose spread is the standard error
 * @param each the particles in each
 * @param pilots further, smaller populations, whose difference from the others estimates the bias of moment matching
 * @param eachPilot the particles in each of those
 * @param linear whether all sides are
 * @param linearSides the lengths on which only the draws' first two moments matter, so that matched Gaussians can stand
 *     for them, and a few particles are exact
 * @param recall what the populations remember; null for everything
 */
record Sizing(
        int populations,
        long each,
        int pilots,
        long eachPilot,
        boolean linear,
        Set<Long> linearSides,
        @Nullable Recall recall) {
    /** Enough for errors near 10⁻⁴ in a short, smooth program. */
    private static final long USUAL = 1 << 18;

    /** Methods for such matrices divide by shares of the spectrum, which magnifies the particles' noise. */
    private static final long USUAL_FOR_HAAR = 1 << 21;

    /** Particles times the work of each. These take about a second, and several seconds. */
    private static final double USUAL_WORK = 2e10, MOST_WORK = 2e11;

    /** The bias is about columns/particles, so even a long program gets this many particles for each column. */
    private static final int PER_COLUMN = 24, LEAST_PER_COLUMN = 8;

    /** However long a program that forgets is, it gets these. Fewer would save little, as the steps have a fixed cost. */
    private static final long LEAST_FORGETTING = 1 << 15;

    /** Pseudo-random replicas need this many times n particles for their error to stay a small part of ‖X − Y‖. */
    private static final int REPLICAS = 64;

    /** When a few particles decide a mean, their number is raised by this factor, as often as these limits allow. */
    private static final long RAISE = 8, MOST_RAISED = 1 << 24, RAISED_BYTES = 1L << 30;

    private static final double RAISED_WORK = 1e11;

    /** A particle's work in an entrywise operation and in a saddle update, where that in a product is its columns. */
    private static final double ROW_WORK = 10, SADDLE_WORK = 3e4;

    private static final long MAX_EACH = 1L << (Sobol.BITS - 1);

    /** Chooses from n and T, unless the user asked for a number. Too few are raised to the least that works. */
    static Sizing of(Plan plan, long requested, @Nullable Recall recall) {
        Set<Long> linearSides = linearSides(plan, recall);
        boolean linear = linearSides.size() == plan.spaces().size();
        Sizing shape = new Sizing(0, 0, 0, 0, linear, linearSides, recall);
        long widest = shape.widest(plan), wanted = 1, longestReplica = 0;
        for (Space space : plan.spaces()) {
            // An error ε in Ω adds about ε√n to ‖X − Y‖, and n Sobol points make ε well below 1/√n.
            wanted = Math.max(
                    wanted, space.separable() ? recall == null ? space.length() : 1 : space.length() * REPLICAS);
            longestReplica = Math.max(longestReplica, space.separable() ? 0 : space.length());
        }
        if (requested == 0 && linear) {
            long each = enoughIfLinear(widest);
            return new Sizing(4, each, 1, each, true, linearSides, recall);
        }
        double work = shape.workInProducts(plan) + (recall == null ? 0 : workInRows(plan));
        long usual = plan.hasGaussianLimit() ? USUAL : USUAL_FOR_HAAR;
        long chosen = Math.max(affordable(usual, USUAL_WORK / work), affordable(wanted, MOST_WORK / work));
        long total = requested > 0 ? requested : Math.max(chosen, recall == null ? 0 : LEAST_FORGETTING);
        int populations = total >= 8 * 4 * PER_COLUMN * widest ? 8 : 4;
        if (longestReplica >= USUAL / 8) {
            populations = Math.clamp(total / longestReplica, populations, REPLICAS);
        }
        long each = Math.clamp(Math.ceilDiv(total, populations), LEAST_PER_COLUMN * widest, MAX_EACH);
        if (requested == 0) {
            each = Math.max(
                    longestReplica >= USUAL / 8 ? Math.min(each, longestReplica) : each,
                    powerOfTwoFrom(PER_COLUMN * widest));
        }
        return new Sizing(
                populations, each, linear ? 1 : Math.min(4, populations / 2), each / 4, linear, linearSides, recall);
    }

    /** A single population, of the requested size if that is not 0. */
    Sizing alone(Plan plan, long requested) {
        long size = requested == 0 ? each : Math.clamp(requested, LEAST_PER_COLUMN * widest(plan), MAX_EACH);
        return new Sizing(1, size, 0, size, linear, linearSides, recall);
    }

    /** Eight times the particles; null if that would take more than a few seconds, or too much memory. */
    @Nullable
    Sizing raised(Plan plan) {
        Sizing larger = new Sizing(populations, RAISE * each, pilots, RAISE * eachPilot, linear, linearSides, recall);
        return larger.particles() <= MOST_RAISED
                        && larger.work(plan) <= RAISED_WORK
                        && larger.bytes(plan, larger.each) <= RAISED_BYTES
                ? larger
                : null;
    }

    long particles() {
        return populations * each;
    }

    /** A rough time on two cores. It depends on the program alone, so choices made by it are the same everywhere. */
    double seconds(Plan plan) {
        return work(plan) / USUAL_WORK;
    }

    /** The memory of one population. */
    long bytes(Plan plan, long particles) {
        long bytes = 0;
        for (Space space : plan.spaces()) {
            int moved = recall == null ? 0 : recall.breadth(space).operands();
            bytes += layout(space, particles)
                    .bytes((long) space.mostLive(1) + moved + Math.max(space.mostResults(), space.solverColumns()));
        }
        return bytes;
    }

    Span.Layout layout(Space space, long particles) {
        boolean few = isLinear(space.length()) && !linear;
        return Particles.layout(
                space,
                few ? Math.min(particles, enoughIfLinear(columns(space))) : particles,
                isLinear(space.length()),
                recall);
    }

    boolean isLinear(long length) {
        return linearSides.contains(length);
    }

    private static long enoughIfLinear(long columns) {
        return powerOfTwoFrom(Math.max(128, LEAST_PER_COLUMN * columns));
    }

    /** The products whose Gaussian columns are made orthogonal to earlier operands. */
    int matchedProducts(Plan plan) {
        return recall == null
                ? plan.productCount()
                : Math.min(
                        plan.productCount(),
                        plan.spaces().stream()
                                .mapToInt(space -> recall.breadth(space).normals())
                                .sum());
    }

    private double work(Plan plan) {
        return (workInProducts(plan) + workInRows(plan)) * (double) particles();
    }

    private double workInProducts(Plan plan) {
        double work = 1;
        for (Space space : plan.spaces()) {
            double columns = isLinear(space.length()) && !linear ? 0 : (double) columns(space);
            work += columns * (recall == null ? columns : space.operands() + space.results());
        }
        return work;
    }

    private static double workInRows(Plan plan) {
        return SADDLE_WORK * plan.nodesOf(Operation.Saddle.class).size()
                + ROW_WORK * plan.steps().size();
    }

    private long widest(Plan plan) {
        return plan.spaces().stream().mapToLong(this::columns).max().orElse(1);
    }

    /** Those of the span, and one spare. */
    private long columns(Space space) {
        GrowingQr.Shape shape =
                Particles.layout(space, 1, isLinear(space.length()), recall).shape();
        return 1L + shape.written() + shape.generated();
    }

    /** The lengths on which all operands are affine in the draws and products, and all means at most quadratic. */
    private static Set<Long> linearSides(Plan plan, @Nullable Recall recall) {
        Set<Long> sides = plan.spaces().stream()
                .filter(space -> recall != null || Particles.matchedDraws(space, true) == space.draws(false))
                .map(Space::length)
                .collect(Collectors.toCollection(HashSet::new));
        int nonlinear = 3;
        int[] degrees = new int[plan.nodeCount()];
        for (Node node : plan.nodes()) {
            int most = node.inputs().stream()
                    .mapToInt(input -> degrees[input.id()])
                    .max()
                    .orElse(0);
            int degree = switch (node.operation()) {
                case Operation.Draw _, Operation.Product _ -> 1;
                case Operation.Apply apply ->
                    switch (apply.function()) {
                        case ADD, SUBTRACT -> most;
                        case MULTIPLY ->
                            degrees[node.input(0).id()] + degrees[node.input(1).id()];
                        case DIVIDE -> degrees[node.input(1).id()] == 0 ? most : nonlinear;
                        default -> most == 0 ? 0 : nonlinear;
                    };
                case Operation.Loaded _, Operation.Whole _, Operation.Saddle _, Operation.Resolvent _ -> nonlinear;
                default -> 0;
            };
            if (node.operation() instanceof Operation.Saddle saddle) {
                sides.remove(saddle.direction().rows());
            }
            if (node.operation() instanceof Operation.Product && most > 1) {
                sides.remove(node.input(0).length());
            } else if (degree >= nonlinear) {
                sides.remove(node.length());
            }
            degrees[node.id()] = Math.min(degree, nonlinear);
        }
        return sides;
    }

    private static long affordable(long wanted, double most) {
        return Math.min(powerOfTwoFrom(wanted), Long.highestOneBit((long) most + 1));
    }

    private static long powerOfTwoFrom(long least) {
        return Long.highestOneBit(2 * least - 1);
    }
}

package dev.onsager.engine.evolution;

import dev.onsager.engine.graph.Node;
import dev.onsager.engine.graph.Operation;
import dev.onsager.engine.plan.Plan;
import dev.onsager.engine.plan.Space;
import dev.onsager.engine.program.InvalidProgramException;
import org.jspecify.annotations.Nullable;

/**
 * How many particles a state evolution uses.
 *
 * @param populations independent ones, whose spread is the standard error
 * @param each the particles in each
 * @param pilots further, smaller populations, whose difference from the others estimates the bias of moment matching
 * @param eachPilot the particles in each of those
 */
public record Sizing(int populations, long each, int pilots, long eachPilot, boolean linear) {
    /** Enough for errors near 10⁻⁴ in a short, smooth program. */
    private static final long USUAL = 1 << 18;

    /** Time grows as particles times squared columns. These take about a second, and several seconds. */
    private static final double USUAL_WORK = 2e10, MOST_WORK = 2e11;

    /** The bias is about columns/particles, so even a long program gets this many particles for each column. */
    private static final int PER_COLUMN = 24;

    /** Pseudo-random replicas need this many times n particles for their error to stay a small part of ‖X − Y‖. */
    private static final int REPLICAS = 64;

    /** When a few particles decide a mean, their number is raised by this factor, as often as these limits allow. */
    private static final long RAISE = 8, MOST_RAISED = 1 << 24, RAISED_BYTES = 1L << 30;

    private static final double RAISED_WORK = 1e11;

    /** A particle's work in an entrywise operation and in a saddle update, where that in a product is its columns. */
    private static final double ROW_WORK = 10, SADDLE_WORK = 3e4;

    private static final long MAX_EACH = 1L << (Sobol.BITS - 1);

    /** Chooses from n and T, unless the user asked for a number. */
    public static Sizing of(Plan plan, long requested) {
        boolean linear = isLinear(plan);
        long widest = 1;
        double work = 1;
        long wanted = 1;
        long longestReplica = 0;
        for (Space space : plan.spaces()) {
            long columns = columns(space, linear);
            widest = Math.max(widest, columns);
            work += (double) columns * (double) columns;
            // An error ε in Ω adds about ε√n to ‖X − Y‖, and n Sobol points make ε well below 1/√n.
            wanted = Math.max(wanted, space.length() * (space.separable() ? 1 : REPLICAS));
            longestReplica = Math.max(longestReplica, space.separable() ? 0 : space.length());
        }
        if (requested == 0 && linear) {
            return new Sizing(
                    4, powerOfTwoFrom(Math.max(128, 8 * widest)), 1, powerOfTwoFrom(Math.max(128, 8 * widest)), true);
        }
        long chosen = Math.max(affordable(USUAL, USUAL_WORK / work), affordable(wanted, MOST_WORK / work));
        long total = requested > 0 ? requested : chosen;
        int populations = total >= 8 * 4 * PER_COLUMN * widest ? 8 : 4;
        if (longestReplica >= USUAL / 8) {
            populations = Math.clamp(total / longestReplica, populations, REPLICAS);
        }
        long each = Math.min(MAX_EACH, Math.ceilDiv(total, populations));
        if (requested == 0) {
            each = Math.max(
                    longestReplica >= USUAL / 8 ? Math.min(each, longestReplica) : each,
                    powerOfTwoFrom(PER_COLUMN * widest));
        } else if (each < 8 * widest) {
            throw new InvalidProgramException(
                    "this program needs at least " + 32 * widest + " particles, not " + requested);
        }
        return new Sizing(populations, each, linear ? 1 : Math.min(4, populations / 2), each / 4, linear);
    }

    /** Eight times the particles; null if that would take more than a few seconds, or too much memory. */
    @Nullable
    Sizing raised(Plan plan) {
        Sizing larger = new Sizing(populations, RAISE * each, pilots, RAISE * eachPilot, linear);
        double work = SADDLE_WORK * plan.nodesOf(Operation.Saddle.class).size()
                + ROW_WORK * plan.steps().size();
        for (Space space : plan.spaces()) {
            work += Math.pow((double) columns(space, linear), 2);
        }
        return larger.particles() <= MOST_RAISED
                        && work * (double) larger.particles() <= RAISED_WORK
                        && larger.bytes(plan, larger.each) <= RAISED_BYTES
                ? larger
                : null;
    }

    public long particles() {
        return populations * each;
    }

    /** The memory of one population. */
    public long bytes(Plan plan, long particles) {
        long bytes = 0;
        for (Space space : plan.spaces()) {
            bytes += Particles.layout(space, particles, linear)
                    .bytes((long) space.mostLive(1) + Math.max(space.mostResults(), space.solverColumns()));
        }
        return bytes;
    }

    /** The constant, the matched draws, the operands and Gaussian columns of the products, and one spare. */
    private static long columns(Space space, boolean linear) {
        return 2L + space.draws(!linear) + space.operands() + space.results();
    }

    /** Whether all operands are affine in the draws and products, and all means at most quadratic. */
    private static boolean isLinear(Plan plan) {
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
                case Operation.Loaded _, Operation.Whole _, Operation.Saddle _ -> nonlinear;
                default -> 0;
            };
            if (degree >= nonlinear || (node.operation() instanceof Operation.Product && most > 1)) {
                return false;
            }
            degrees[node.id()] = degree;
        }
        return true;
    }

    private static long affordable(long wanted, double most) {
        return Math.min(powerOfTwoFrom(wanted), Long.highestOneBit((long) most + 1));
    }

    private static long powerOfTwoFrom(long least) {
        return Long.highestOneBit(2 * least - 1);
    }
}

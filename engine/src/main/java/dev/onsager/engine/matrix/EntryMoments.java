package dev.onsager.engine.matrix;

import dev.onsager.engine.matrix.EntryLaw.Apply;
import dev.onsager.engine.matrix.EntryLaw.Constant;
import dev.onsager.engine.matrix.EntryLaw.Draw;
import dev.onsager.kernels.Entrywise;
import dev.onsager.kernels.RandomStream;
import dev.onsager.kernels.Scratch;
import dev.onsager.kernels.Source;
import dev.onsager.kernels.Strip;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.TreeSet;
import org.hipparchus.util.FastMath;
import org.jspecify.annotations.Nullable;

/**
 * Finds the mean and the variance of an {@link EntryLaw}. Sums and products of independent parts follow from the parts,
 * so most laws come out exact. What remains is integrated over its draws by the midpoint rule, which converges
 * exponentially for a smooth function, and as 1/points at a jump. A function of many draws is sampled.
 */
public final class EntryMoments {
    /** The most points of one integral, and the fewest. They are shared among its draws. */
    private static final double MOST_POINTS = 1 << 22, LEAST_POINTS = 1 << 12;

    /** The fewest points of a grid for each draw, and the batches of a random sample. */
    private static final int LEAST_EACH = 64, BATCHES = 16;

    /** More points cannot improve on this relative error. */
    private static final double ROUNDING = 1e-13;

    /** The rule covers a normal draw this far, and the logit of a uniform one. That is about all that they can reach. */
    private static final double NORMAL_REACH = 9.5, LOGIT_REACH = 36;

    /** The check on a rule has half its points and this share of its reach, so that a heavy tail shows as an error. */
    private static final double SHORTER = 0.9;

    /** The mean and the mean square, with the error of each. */
    public record Moments(double mean, double meanSquare, double meanError, double squareError) {
        Moments times(Moments y) {
            return new Moments(
                    mean * y.mean,
                    meanSquare * y.meanSquare,
                    Math.abs(mean) * y.meanError + (Math.abs(y.mean) + y.meanError) * meanError,
                    meanSquare * y.squareError + y.meanSquare * squareError);
        }

        Moments plus(double sign, Moments y) {
            Moments cross = times(y);
            return new Moments(
                    mean + sign * y.mean,
                    meanSquare + y.meanSquare + 2 * sign * cross.mean,
                    meanError + y.meanError,
                    squareError + y.squareError + 2 * cross.meanError);
        }
    }

    /** The values and weights of a rule for one draw. */
    private record Rule(int place, double[] values, double[] weights) {}

    private final EntryLaw law;

    /** For each term, the terms that it is made of, itself among them. */
    private final List<BitSet> parts = new ArrayList<>();

    private final BitSet constants = new BitSet();

    private EntryMoments(EntryLaw law) {
        this.law = law;
        for (EntryLaw.Term term : law.terms) {
            BitSet own = new BitSet();
            own.set(parts.size());
            constants.set(parts.size(), term instanceof Constant);
            if (term instanceof Apply apply) {
                apply.arguments().forEach(argument -> own.or(parts.get(argument)));
            }
            parts.add(own);
        }
    }

    public static Moments of(EntryLaw law) {
        return new EntryMoments(law).of(law.terms.size() - 1);
    }

    private Moments of(int place) {
        return switch (law.terms.get(place)) {
            case Constant(double value) -> new Moments(value, value * value, 0, 0);
            case Draw(boolean normal) -> new Moments(normal ? 0 : 0.5, normal ? 1 : 1.0 / 3, 0, 0);
            case Apply(Entrywise function, List<Integer> arguments)
            when areIndependent(arguments) ->
                switch (function) {
                    case ADD, SUBTRACT -> of(arguments.getFirst()).plus(function.at(0, 1), of(arguments.getLast()));
                    case MULTIPLY -> of(arguments.getFirst()).times(of(arguments.getLast()));
                    case DIVIDE -> of(arguments.getFirst()).times(integrate(arguments.getLast(), true));
                    default -> integrate(place, false);
                };
            case Apply _ -> integrate(place, false);
        };
    }

    private boolean areIndependent(List<Integer> arguments) {
        BitSet shared = (BitSet) parts.get(arguments.getFirst()).clone();
        shared.and(parts.get(arguments.getLast()));
        shared.andNot(constants);
        return shared.isEmpty();
    }

    /** The moments of a term, or of its inverse. */
    private Moments integrate(int place, boolean inverse) {
        int[] body = parts.get(place).stream().toArray();
        List<Rule> exact = new ArrayList<>();
        int[] continuous = Arrays.stream(body)
                .filter(term -> law.terms.get(term) instanceof Draw && !addIfStepwise(term, body, exact))
                .toArray();
        double cells = exact.stream().mapToDouble(rule -> rule.values.length).reduce(1, (a, b) -> a * b);
        Moments best = new Moments(0, 1, 0, Double.POSITIVE_INFINITY);
        for (double points = LEAST_POINTS; points <= MOST_POINTS; points *= 32) {
            int each = 4 * (int) (Math.pow(points / cells, 1.0 / Math.max(1, continuous.length)) / 4);
            if (each >= LEAST_EACH) {
                Moments fine = onGrid(body, inverse, exact, continuous, each, 1);
                Moments check = onGrid(body, inverse, exact, continuous, each / 2, SHORTER);
                best = new Moments(
                        fine.mean,
                        fine.meanSquare,
                        Math.abs(fine.mean - check.mean),
                        Math.abs(fine.meanSquare - check.meanSquare));
                if (best.squareError <= ROUNDING * best.meanSquare
                        && best.meanError <= ROUNDING * Math.sqrt(best.meanSquare)) {
                    return best;
                }
            }
        }
        if (continuous.length == 1 && Double.isFinite(best.squareError)) {
            return best;
        }
        Moments sampled = sample(body, inverse);
        return sampled.squareError / sampled.meanSquare < best.squareError / best.meanSquare ? sampled : best;
    }

    /** With several draws, random points can do better than a grid. The errors are standard errors over batches. */
    private Moments sample(int[] body, boolean inverse) {
        double[] means = new double[BATCHES], squares = new double[BATCHES];
        double[] weights = new double[EntryLaw.BLOCK];
        long points = (long) MOST_POINTS / BATCHES;
        for (int batch = 0; batch < BATCHES; batch++) {
            int trial = batch;
            Moments found = sum(body, inverse, law.draws(draw -> new RandomStream(0, trial, draw)), weights, points);
            means[batch] = found.mean / (double) points;
            squares[batch] = found.meanSquare / (double) points;
        }
        double mean = Arrays.stream(means).sum() / BATCHES,
                square = Arrays.stream(squares).sum() / BATCHES;
        return new Moments(mean, square, standardError(means, mean), standardError(squares, square));
    }

    private static double standardError(double[] batches, double mean) {
        return Math.sqrt(
                Arrays.stream(batches).map(x -> (x - mean) * (x - mean)).sum() / BATCHES / (BATCHES - 1));
    }

    /** A uniform draw that is only compared with constants, as a Bernoulli draw is, needs one point between each two. */
    private boolean addIfStepwise(int draw, int[] body, List<Rule> rules) {
        TreeSet<Double> cuts = new TreeSet<>(List.of(0.0, 1.0));
        for (int place : body) {
            if (law.terms.get(place) instanceof Apply(Entrywise function, List<Integer> arguments)
                    && arguments.contains(draw)) {
                int other = arguments.getFirst() == draw ? arguments.getLast() : arguments.getFirst();
                if (!((function == Entrywise.LESS || function == Entrywise.LESS_EQUAL)
                        && law.terms.get(other) instanceof Constant(double cut))) {
                    return false;
                }
                cuts.add(Math.clamp(cut, 0.0, 1.0));
            }
        }
        double[] ends = cuts.stream().mapToDouble(Double::doubleValue).toArray();
        double[] values = new double[ends.length - 1], weights = new double[values.length];
        Arrays.setAll(values, i -> (ends[i] + ends[i + 1]) / 2);
        Arrays.setAll(weights, i -> ends[i + 1] - ends[i]);
        return law.terms.get(draw) instanceof Draw(boolean normal)
                && !normal
                && rules.add(new Rule(draw, values, weights));
    }

    /** In the logit, the ends of a uniform draw get as many points as its middle, and a pole there is no trouble. */
    private Rule midpoints(int draw, int count, double share) {
        boolean normal = ((Draw) law.terms.get(draw)).normal();
        double reach = share * (normal ? NORMAL_REACH : LOGIT_REACH), step = 2 * reach / count;
        double[] values = new double[count], weights = new double[count];
        for (int i = 0; i < count; i++) {
            double t = (i - (count - 1) / 2.0) * step, odds = FastMath.exp(normal ? -t * t / 2 : -t);
            values[i] = normal ? t : 1 / (1 + odds);
            weights[i] = step * odds * (normal ? 1 / Math.sqrt(2 * Math.PI) : values[i] * values[i]);
        }
        return new Rule(draw, values, weights);
    }

    private Moments onGrid(int[] body, boolean inverse, List<Rule> exact, int[] continuous, int each, double share) {
        List<Rule> rules = new ArrayList<>(exact);
        Arrays.stream(continuous).forEach(draw -> rules.add(midpoints(draw, each, share)));
        @Nullable Source[] sources = new Source[law.terms.size()];
        double[] weights = new double[EntryLaw.BLOCK];
        long points = 1;
        for (Rule rule : rules) {
            long period = points;
            sources[rule.place] = (_, first, out, count) -> {
                for (int i = 0; i < count; i++) {
                    int index = (int) ((first + i) / period % rule.values.length);
                    out.set(i, rule.values[index]);
                    weights[i] *= rule.weights[index];
                }
            };
            points *= rule.values.length;
        }
        return sum(body, inverse, sources, weights, points);
    }

    /** A block's weights start at 1, and its sources may change them. */
    private Moments sum(int[] body, boolean inverse, @Nullable Source[] sources, double[] weights, long points) {
        EntryLaw.Blocks blocks = law.new Blocks();
        Scratch scratch = new Scratch(Arena.ofAuto());
        double mean = 0, square = 0;
        for (long first = 0; first < points; first += EntryLaw.BLOCK) {
            int count = (int) Math.min(EntryLaw.BLOCK, points - first);
            Arrays.fill(weights, 1);
            Strip values = blocks.evaluate(body, sources, scratch, first, count);
            double blockMean = 0, blockSquare = 0;
            for (int i = 0; i < count; i++) {
                double value = inverse ? 1 / values.get(i) : values.get(i);
                blockMean += weights[i] * value;
                blockSquare += weights[i] * value * value;
            }
            mean += blockMean;
            square += blockSquare;
        }
        return new Moments(mean, square, 0, 0);
    }
}

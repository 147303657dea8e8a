package dev.onsager.engine.comparison;

import dev.onsager.engine.graph.Correction;
import dev.onsager.engine.graph.Graph;
import dev.onsager.engine.graph.Node;
import dev.onsager.engine.graph.Operation;
import dev.onsager.engine.graph.Rewrite;
import dev.onsager.engine.matrix.Direction;
import dev.onsager.engine.plan.Plan;
import dev.onsager.engine.plan.Tracks;
import dev.onsager.engine.program.InvalidProgramException;
import dev.onsager.engine.result.Prediction;
import dev.onsager.kernels.Entrywise;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/**
 * A program with each saddle update replaced by first-order steps toward its solution,
 *
 * <pre>
 * u ← Rᵤ(Xv + τu; τ)      v ← Rᵥ(σv − Xᵀu; σ)
 * </pre>
 *
 * with that update's own τ and σ. A solution depends on all of X at once, so it cannot give the coupling its next
 * direction. These steps can, and their comparison process stands for the program's.
 */
public final class Unrolling {
    /** The steps first tried, the most for one update, and the most products in one direction. */
    private static final int FIRST_STEPS = 12, MOST_STEPS = 400, MOST_PRODUCTS = 1200;

    private static final int MOST_ROUNDS = 5;

    /** The distance from the solution that may be left, for a whole vector whose entries have size 1. */
    private static final double LEFT = 0.1;

    /** Moves that fall by less than this factor in a step call for damping. */
    private static final double STALLED = 0.995;

    private static final String MOVE = "move", SIZE = "size";

    private final Graph graph = new Graph((_, problem) -> new InvalidProgramException(problem));
    private final Rewrite copy = new Rewrite(graph);

    /** The latest u and v of each matrix. */
    private final Map<Direction, Node[]> latest = new HashMap<>();

    /** Each update's u. */
    private final Map<Node, Node> rowSides = new HashMap<>();

    private final boolean measures;

    private Unrolling(boolean measures) {
        this.measures = measures;
    }

    /** The plan of the comparison process, which tracks the program's vectors. */
    public static Plan plan(Plan program, List<Prediction.Response> responses, int[] steps, double damping) {
        return new Unrolling(false).rewrite(program, responses, steps, damping);
    }

    /** A plan of the usual size, for estimates before the state evolution has run. */
    public static Plan typical(Plan program) {
        int[] steps = new int[program.nodesOf(Operation.Saddle.class).size()];
        Arrays.fill(steps, Math.min(2 * FIRST_STEPS, mostSteps(program)));
        return plan(program, Collections.nCopies(steps.length, new Prediction.Response(1, 1, 0, 0)), steps, 1);
    }

    /**
     * Chooses each update's steps from the predicted moves.
     *
     * @param sketch gives a plan's scalar tracks, which end early if it diverges
     * @param evolution gives a plan's Σ and b
     */
    public static Prediction.Unrolled choose(
            Plan program,
            List<Prediction.Response> responses,
            Function<Plan, Map<String, double[]>> sketch,
            Function<Plan, Prediction> evolution) {
        List<Node> saddles = program.nodesOf(Operation.Saddle.class);
        int most = mostSteps(program);
        int[] steps = new int[saddles.size()];
        Arrays.fill(steps, Math.min(FIRST_STEPS, most));
        double damping = 1, left;
        for (int round = 1; ; round++) {
            Map<String, double[]> tracks =
                    sketch.apply(new Unrolling(true).rewrite(program, responses, steps, damping));
            int[] needed = new int[steps.length];
            boolean stalls = false, suffice = true;
            left = 0;
            for (int i = 0; i < steps.length; i++) {
                double[] moves = relativeMoves(tracks, i, steps[i]);
                double last = moves[moves.length - 1],
                        length = Math.sqrt((double) saddles.get(i).length());
                int half = moves.length / 2;
                double rate = half == 0 || last == 0 ? 0 : Math.pow(last / moves[moves.length - 1 - half], 1.0 / half);
                double toGo = length * Math.max(1, Math.min(rate, STALLED) / (1 - Math.min(rate, STALLED)));
                needed[i] = moves.length;
                // A move that has fallen to rounding shows no rate.
                if (last * length < LEFT / 1000 || last * toGo < LEFT) {
                    while (needed[i] > 1 && moves[needed[i] - 2] * toGo < LEFT) {
                        needed[i]--;
                    }
                    continue;
                }
                stalls |= !(rate < STALLED);
                suffice &= steps[i] == most && rate < STALLED;
                left = Math.max(left, Double.isNaN(last) ? Double.POSITIVE_INFINITY : last * toGo);
                double more = rate < STALLED ? 2 + Math.log(LEFT / (last * toGo)) / Math.log(rate) : steps[i];
                needed[i] = (int) Math.min(most, steps[i] + Math.min(more, 3.0 * steps[i]));
            }
            if (suffice || round == MOST_ROUNDS) {
                for (int i = 0; i < steps.length; i++) {
                    steps[i] = Math.min(steps[i], needed[i]);
                }
                break;
            }
            steps = needed;
            damping /= stalls && round > 1 ? 2 : 1;
        }
        Prediction found = evolution.apply(plan(program, responses, steps, damping));
        return new Prediction.Unrolled(
                steps, damping, Math.min(left, Double.MAX_VALUE), found.evolution(), found.couplingNoise());
    }

    /** The coupling needs a new direction for each product, so a small matrix allows only so many. */
    private static int mostSteps(Plan program) {
        long most = MOST_STEPS;
        for (Map.Entry<Direction, List<Node>> entry : program.products().entrySet()) {
            long updates = entry.getValue().stream()
                    .filter(node -> node.operation() instanceof Operation.Saddle)
                    .count();
            long room = Math.min(entry.getKey().columns(), MOST_PRODUCTS)
                    - (entry.getValue().size() - updates);
            most = updates == 0 ? most : Math.min(most, room / updates);
        }
        return (int) Math.max(1, most);
    }

    /** The larger of u's and v's in each step; NaN where the steps have diverged. */
    private static double[] relativeMoves(Map<String, double[]> tracks, int update, int steps) {
        double[] moves = tracks.getOrDefault(MOVE + update, new double[0]),
                sizes = tracks.getOrDefault(SIZE + update, new double[0]);
        double[] relative = new double[steps];
        Arrays.fill(relative, sizes.length < 2 * steps ? Double.NaN : 0);
        for (int i = 0; i < sizes.length && sizes.length == 2 * steps; i++) {
            double size = sizes[sizes.length - 2 + i % 2];
            relative[i / 2] =
                    Math.max(relative[i / 2], moves[i] == 0 ? 0 : Math.sqrt(moves[i] / Math.max(size, moves[i])));
        }
        return relative;
    }

    private Plan rewrite(Plan program, List<Prediction.Response> responses, int[] steps, double damping) {
        for (Node node : program.nodes()) {
            int update = rowSides.size();
            switch (node.operation()) {
                case Operation.Saddle saddle -> unroll(node, saddle, responses.get(update), steps[update], damping);
                case Operation.Dual _ -> copy.replace(node, rowSide(node));
                case Operation.Intercept _ -> copy.replace(node, graph.intercept(rowSide(node)));
                case Operation.Product _ -> copy.of(node);
                case Operation.Track track
                when node.input(0).isVector() && !track.isStatistic() ->
                    graph.track(Tracks.VECTOR + track.name(), copy.of(node.input(0)));
                default -> {}
            }
        }
        return Plan.forPrediction(graph.nodes());
    }

    private Node rowSide(Node ofSaddle) {
        return Objects.requireNonNull(rowSides.get(ofSaddle.input(0)));
    }

    private void unroll(Node node, Operation.Saddle saddle, Prediction.Response response, int steps, double damping) {
        Direction x = saddle.direction();
        Node zero = graph.constant(0);
        Node[] state = latest.computeIfAbsent(x, _ ->
                new Node[] {graph.spread(zero, x.rows()), graph.spread(zero, x.columns())});
        // A weight of 0 is right only at the solution itself, and would leave a flat penalty without a resolvent.
        double tau = response.tau(), sigma = Math.max(response.sigma(), 1e-12);
        Node u = state[0], v = state[1];
        for (int step = 0; step < steps; step++) {
            graph.moveTo(node.place());
            Node fitted = graph.product(x, state[1], Correction.NONE);
            u = copy.resolvent(saddle.rowSide(), true, tau, sum(1, fitted, tau, state[0]));
            state[0] = advance(state[0], u, damping);
            graph.moveTo(node.place());
            Node pull = graph.product(x.opposite(), state[0], Correction.NONE);
            v = copy.resolvent(saddle.columnSide(), false, sigma, sum(sigma, state[1], -1, pull));
            state[1] = advance(state[1], v, damping);
        }
        // Undamped, the solution keeps its exact zeros.
        copy.replace(node, v);
        rowSides.put(node, u);
    }

    private Node advance(Node from, Node to, double damping) {
        if (measures) {
            graph.track(MOVE + rowSides.size(), meanSquare(sum(1, to, -1, from)));
            graph.track(SIZE + rowSides.size(), meanSquare(to));
        }
        return damping == 1 ? to : sum(1 - damping, from, damping, to);
    }

    private Node meanSquare(Node x) {
        return graph.mean(graph.apply(Entrywise.MULTIPLY, x, x));
    }

    private Node sum(double a, Node x, double b, Node y) {
        return graph.apply(
                Entrywise.ADD,
                graph.apply(Entrywise.MULTIPLY, graph.constant(a), x),
                graph.apply(Entrywise.MULTIPLY, graph.constant(b), y));
    }
}

package dev.onsager.engine.evolution;

import dev.onsager.engine.graph.Node;
import dev.onsager.engine.matrix.Direction;
import dev.onsager.engine.plan.Plan;
import dev.onsager.engine.plan.Recall;
import dev.onsager.engine.result.Evolution;
import dev.onsager.engine.rows.Column;
import dev.onsager.kernels.CoordinateQr;
import dev.onsager.kernels.Coordinates;
import dev.onsager.kernels.Scratchpad;
import dev.onsager.kernels.Source;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntPredicate;

/**
 * A past that holds only what the plan's {@link Recall} says will be needed. It rebuilds a short history for each
 * product. A new Gaussian part reuses a side's few Gaussian columns, in a combination that is orthogonal to its
 * partners. So the particles stay points of a few dimensions, and a method that converges does so to the last digit.
 */
final class RecalledPast implements Past {
    /** A remainder below this share is dropped from a rebuilt history, since rounding would blur its direction. */
    private static final double BLURRED = 1e-11;

    /** Spent operands stay among the held ones until there are this many more than twice as many. */
    private static final int SPARE_DIRECTIONS = 4;

    /** One direction's short histories, and its findings so far. */
    private static final class Line {
        final History partners, causes;
        final int[][] bPlaces, sigmaPlaces;
        final double[][] b, sigma;

        Line(Direction direction, int products, History.Maker maker) {
            partners = maker.make(direction, Recall.WIDEST + 1);
            causes = maker.make(direction.opposite(), Recall.WIDEST + 1);
            bPlaces = new int[products][];
            sigmaPlaces = new int[products][];
            b = new double[products][];
            sigma = new double[products][];
        }
    }

    private final Plan plan;
    private final Recall recall;
    private final Scratchpad pad;
    private final double ridge;
    private final Map<Direction, Line> lines = new HashMap<>();

    /** Coordinates in their side's span, in the order of the run. */
    private final Map<Node, double[]> gaussianParts = new HashMap<>(), operands = new LinkedHashMap<>();

    /** The number of each uniform draw's column on its side. */
    private final Map<Node, Integer> uniformColumns = new HashMap<>();

    /** The Gaussian parts that the next one must be independent of, or correlated with as Σ says. */
    private final CoordinateQr taken;

    RecalledPast(Plan plan, Recall recall, Scratchpad pad, double ridge, History.Maker maker) {
        this.plan = plan;
        this.recall = recall;
        this.pad = pad;
        this.ridge = ridge;
        taken = new CoordinateQr(pad);
        plan.products()
                .forEach((direction, products) -> lines.put(direction, new Line(direction, products.size(), maker)));
    }

    /** The most operand directions that a span holds beyond its Gaussian columns. */
    static int directions(int heldOperands) {
        return 3 * heldOperands + SPARE_DIRECTIONS;
    }

    @Override
    public void prepare(Particles side) {
        List<Node> movable = new ArrayList<>();
        int used = side.inUse();
        for (Map.Entry<Node, double[]> held : operands.entrySet()) {
            if (held.getKey().input(0).length() == side.length() && held.getValue().length > side.lasting()) {
                movable.add(held.getKey());
                used = Math.max(used, held.getValue().length);
            }
        }
        if (used - side.lasting() <= 2 * movable.size() + SPARE_DIRECTIONS) {
            side.keepFirst(used);
            return;
        }
        List<Coordinates> moved =
                side.keepOnly(movable.stream().map(this::operand).toList());
        for (int i = 0; i < moved.size(); i++) {
            operands.put(movable.get(i), moved.get(i).toArray());
        }
    }

    @Override
    public History partners(Direction direction, Node product) {
        List<Node> all = recall.needs(product).partners, own = new ArrayList<>();
        for (Node partner : all) {
            if (direction.equals(Plan.direction(partner))) {
                own.add(partner);
            }
        }
        History history = rebuild(line(direction).partners, own, this::operand, ridge);
        all.stream()
                .filter(partner -> !direction.equals(Plan.direction(partner)))
                .forEach(this::take);
        return history;
    }

    @Override
    public History causes(Direction direction, Node product) {
        History history = line(direction).causes;
        List<Node> causes = recall.needs(product).causes;
        if (!Plan.isDebiased(product)) {
            return rebuild(history, causes, this::operand, ridge);
        }
        // The Gaussian parts have the inner products of their operands, so an operand is held only if its term stays.
        double scale = 1 / Math.sqrt(history.weight * history.resultSide.count());
        rebuild(history, causes, cause -> gaussianPart(cause).times(scale), 0);
        history.operands.truncate(0);
        causes.forEach(cause -> history.operands.add(Recall.keepsTerm(product, cause) ? operand(cause) : pad.zeros(0)));
        return history;
    }

    @Override
    public IntPredicate dependence(Node product) {
        return _ -> true;
    }

    @Override
    public Coordinates innovation(Particles side) {
        Coordinates freest = null;
        // If any combination of k columns is free, some column has at least 1/k of its square outside what is taken.
        double mostFree = 0.5 / side.gaussianPlaces().size();
        for (int place : side.gaussianPlaces()) {
            Coordinates column = pad.unit(place, 1), along = taken.q().dots(column);
            double free = 1 - along.dot(along);
            // The margin keeps rounding from choosing among columns that are equally free.
            if (free > mostFree + 1e-9) {
                freest = column;
                mostFree = free;
            }
        }
        if (freest == null) {
            return side.matchedGaussian();
        }
        var _ = taken.append(freest, BLURRED);
        return newestTaken(side);
    }

    @Override
    public void record(Direction direction, Node product, History partners) {
        Line line = line(direction);
        int t = plan.place(product);
        line.b[t] = partners.b.last().toArray();
        line.bPlaces[t] = places(recall.needs(product).causes, 0);
        line.sigma[t] = partners.omega.dots(partners.omega.last()).toArray();
        line.sigmaPlaces[t] = places(partners.products, 1);
        line.sigmaPlaces[t][partners.products.size()] = t;
        gaussianParts.put(product, partners.gauges.times(partners.omega.last()).toArray());
        operands.put(product, partners.operands.last().toArray());
        forgetAfter(product);
    }

    @Override
    public Column standardNormal(Node draw, Particles side) {
        try (var _ = pad.scope()) {
            taken.truncate(0);
            recall.needs(draw).partners.forEach(this::take);
            Coordinates column = innovation(side);
            gaussianParts.put(draw, column.toArray());
            forgetAfter(draw);
            return side.realise(column);
        }
    }

    @Override
    public Source uniforms(Node draw, Particles side) {
        BitSet used = new BitSet();
        recall.needs(draw).partners.stream()
                .map(uniformColumns::get)
                .filter(Objects::nonNull)
                .forEach(used::set);
        int column = used.nextClearBit(0);
        uniformColumns.put(draw, column);
        forgetAfter(draw);
        return side.uniforms(column);
    }

    @Override
    public Evolution evolution(Direction direction) {
        return new Evolution(new double[0][], line(direction).b, line(direction).bPlaces);
    }

    @Override
    public Covariance covariance(Direction direction, Evolution evolution) {
        return Covariance.sparse(line(direction).sigmaPlaces, line(direction).sigma);
    }

    @Override
    public boolean wasSingular() {
        return lines.values().stream().anyMatch(line -> line.causes.onsagerTerms.wasSingular());
    }

    /** The orthonormal columns behind Ω are those of the Gaussian parts, found by the same Gram–Schmidt. */
    private History rebuild(
            History history, List<Node> products, Function<Node, Coordinates> operand, double withRidge) {
        history.restart(products);
        taken.truncate(0);
        for (Node product : products) {
            // The Gaussian part decides what is a new direction, so that each row of Ω has its column.
            if (history.add(operand.apply(product), withRidge, take(product) ? 0 : 0.5)) {
                history.pair(newestTaken(history.resultSide));
            }
        }
        return history;
    }

    /** Tells whether a source has a Gaussian part, and that adds a direction. */
    private boolean take(Node source) {
        return gaussianParts.containsKey(source) && taken.append(gaussianPart(source), BLURRED);
    }

    private Coordinates newestTaken(Particles side) {
        return taken.q().last().times(Math.sqrt(side.count()));
    }

    private void forgetAfter(Node source) {
        Recall.Needs needs = recall.needs(source);
        needs.spentOperands.forEach(operands::remove);
        needs.spentSources.forEach(gaussianParts::remove);
        needs.spentSources.forEach(uniformColumns::remove);
    }

    private int[] places(List<Node> products, int more) {
        int[] places = new int[products.size() + more];
        for (int i = 0; i < products.size(); i++) {
            places[i] = plan.place(products.get(i));
        }
        return places;
    }

    private Coordinates operand(Node product) {
        return pad.of(Objects.requireNonNull(operands.get(product)));
    }

    private Coordinates gaussianPart(Node source) {
        return pad.of(Objects.requireNonNull(gaussianParts.get(source)));
    }

    private Line line(Direction direction) {
        return Objects.requireNonNull(lines.get(direction));
    }
}

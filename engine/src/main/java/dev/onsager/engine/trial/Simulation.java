package dev.onsager.engine.trial;

import dev.onsager.engine.exec.Draws;
import dev.onsager.engine.exec.Interpretation;
import dev.onsager.engine.graph.Law;
import dev.onsager.engine.graph.Node;
import dev.onsager.engine.graph.Operation;
import dev.onsager.engine.matrix.CompletedMatrix;
import dev.onsager.engine.matrix.Coupling;
import dev.onsager.engine.matrix.DenseMatrix;
import dev.onsager.engine.matrix.Direction;
import dev.onsager.engine.matrix.HiddenRows;
import dev.onsager.engine.matrix.Invariant;
import dev.onsager.engine.matrix.LazyMatrix;
import dev.onsager.engine.matrix.Multiplier;
import dev.onsager.engine.matrix.RandomMatrix;
import dev.onsager.engine.plan.Plan;
import dev.onsager.engine.plan.Space;
import dev.onsager.engine.plan.Tracks;
import dev.onsager.engine.result.Evolution;
import dev.onsager.engine.rows.Column;
import dev.onsager.engine.rows.ColumnVariable;
import dev.onsager.engine.rows.Dot;
import dev.onsager.engine.rows.Rows;
import dev.onsager.engine.rows.Workspace;
import dev.onsager.engine.saddle.ConvexSide;
import dev.onsager.engine.saddle.SaddleSolver;
import dev.onsager.engine.span.Span;
import dev.onsager.engine.trial.Streams.Purpose;
import dev.onsager.kernels.CoordinateList;
import dev.onsager.kernels.Coordinates;
import dev.onsager.kernels.RandomStream;
import dev.onsager.kernels.Scratchpad;
import dev.onsager.kernels.Source;
import dev.onsager.kernels.Strip;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.DoubleSupplier;
import java.util.function.IntFunction;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** One trial: the method on real matrices, and if coupled, its comparison process on the same ones. The two run in lockstep if they share a plan. Otherwise the comparison process runs first, and its tracked vectors wait. */
public final class Simulation implements Interpretation {
    /**
     * What all trials of a run share.
     *
     * @param own the program's state evolution, whose b the method subtracts; empty if it has none
     * @param comparison the comparison process; null unless coupled
     * @param watched the vectors whose distance between the two the bounds need
     */
    public record Setting(
            Plan plan,
            Footprint footprint,
            Map<String, Evolution> own,
            @Nullable Map<String, Evolution> comparison,
            Set<Node> watched) {}

    private final Scratchpad pad;

    private final Setting setting;
    private final Plan plan;

    /** The comparison process's own plan, for as long as it runs. */
    private @Nullable Plan prelude;

    private final Map<String, List<Column>> waiting = new HashMap<>();
    public final Distances distances = new Distances();

    /** How a comparison process with its own plan differs from the method: in drift, and in its scalar series. */
    public final CoordinateList drift;

    public Map<String, double[]> comparisonScalars = Map.of();

    private final Workspace workspace;
    private final Streams streams;
    private final BiConsumer<Operation.Track, Column[]> tracked;
    private final Map<Long, Span> spans = new HashMap<>();
    private final Map<RandomMatrix, Multiplier> matrices = new LinkedHashMap<>();
    private final Map<Direction, SaddleSolver> solvers = new HashMap<>();
    private final Map<Direction, Coupling> couplings = new LinkedHashMap<>();

    /** The method's operands that later Onsager terms read, if they go into no span. */
    private final Map<Node, Column> held = new HashMap<>();

    /** Otherwise, the coordinates of them all; 0 for those of saddle updates. */
    private final Map<Direction, CoordinateList> operands = new HashMap<>();

    public Simulation(
            Setting setting, Workspace workspace, long seed, int trial, BiConsumer<Operation.Track, Column[]> tracked) {
        this.setting = setting;
        this.workspace = workspace;
        this.tracked = tracked;
        plan = setting.plan();
        streams = new Streams(seed, trial);
        pad = workspace.pad();
        prelude = setting.footprint().apart();
        drift = new CoordinateList(pad);
        for (Space space : setting.footprint().spaces()) {
            int owner = spans.size();
            IntFunction<Source> gaussians = index -> streams.of(Purpose.LAZY, owner, index)::normals;
            spans.put(space.length(), new Span(workspace, setting.footprint().layout(space), gaussians, false));
        }
    }

    @Override
    public @Nullable Plan prelude() {
        return prelude;
    }

    @Override
    public void endPrelude(Map<String, double[]> scalars) {
        prelude = null;
        comparisonScalars = scalars;
    }

    @Override
    public void observe(Node vector, Column[] entries) {
        if (entries.length == 2 && setting.watched().contains(vector)) {
            distances.watch(vector, entries);
        }
    }

    public List<Coupling> couplings() {
        return List.copyOf(couplings.values());
    }

    /** Random numbers for the part of a GOE matrix that lies outside the rectangular one in it. */
    public RandomStream otherCorner(int column) {
        return streams.of(Purpose.OTHER_CORNER, 0, column);
    }

    public Map<RandomMatrix, Multiplier> matrices() {
        return matrices;
    }

    @Override
    public int processes() {
        return setting.footprint().processes();
    }

    @Override
    public Rows rows(long length) {
        return span(length).rows();
    }

    @Override
    public Column draw(Node node, Operation.Draw draw) {
        long length = node.length();
        RandomStream stream = streams.of(Purpose.DRAW, 0, draw.stream());
        return draw.law() == Law.NORMAL
                ? rows(length).generate(stream::normals)
                : Draws.fromUniforms(draw, rows(length), stream::uniforms);
    }

    @Override
    public DoubleSupplier mean(Node mean, Column vector) {
        return vector.rows().statistics(vector)::mean;
    }

    @Override
    public Source loaded(MemorySegment entries) {
        return (scratch, first, out, count) -> out.copyFrom(new Strip().at(entries, first), count);
    }

    @Override
    public List<Column[]> products(List<Node> nodes, List<Column[]> batch, ToDoubleFunction<Node> scalars) {
        Direction direction = Objects.requireNonNull(Plan.direction(nodes.getFirst()));
        Multiplier matrix = multiplier(direction.matrix());
        if (prelude != null) {
            return comparisonProducts(prelude, direction, nodes, batch);
        }
        Footprint footprint = setting.footprint();
        boolean lazy = footprint.isLazy(direction.matrix()), inSpan = footprint.needsCoordinates(direction);
        int first = plan.place(nodes.getFirst()), count = batch.size();
        HiddenRows hidden = footprint.hiddenRows(direction.matrix());
        List<Column> columns =
                lazy ? List.of() : batch.stream().map(f -> f[0].retain()).toList();
        try (var _ = pad.scope()) {
            List<Coordinates[]> f = inSpan ? span(direction.columns()).absorbOperands(batch) : hold(nodes, batch);
            f.forEach(operand -> operands(direction).add(operand[0]));
            // The method's operands and the coupling's new directions share one pass over the matrix.
            List<Coordinates> vectors = new ArrayList<>(
                    lazy
                            ? f.stream()
                                    .map(operand -> hidden.pad(direction, operand[0]))
                                    .toList()
                            : List.of());
            for (int i = 0; processes() == 2 && i < count; i++) {
                vectors.add(coupling(direction).newDirection(f.get(i)[1]));
            }
            Multiplier.Products products = matrix.times(direction, columns, vectors);

            Span results = span(direction.rows());
            List<Coordinates> found = products.ofCoordinates();
            Column[][] values = new Column[count][processes()];
            for (int i = 0; i < count; i++) {
                OnsagerTerm term = onsagerTerm(direction, nodes.get(i), scalars);
                Coordinates onsager = inSpan ? operands(direction.opposite()).times(term.dense(pad)) : pad.zeros(0);
                if (lazy) {
                    values[i][0] = results.realise(
                            hidden.visible(direction, found.get(i)).minus(onsager));
                } else {
                    Column product = products.ofColumns().get(i);
                    values[i][0] = inSpan ? subtract(product, onsager) : subtractHeld(product, direction, term);
                }
                if (processes() == 2) {
                    values[i][1] = results.realise(
                            comparison(plan, direction, first + i, found.get(found.size() - count + i)));
                }
            }
            return List.of(values);
        }
    }

    @Override
    public Column[] saddle(Node node, Direction direction, ConvexSide rowSide, ConvexSide columnSide) {
        operands(direction).add(pad.zeros(0));
        operands(direction.opposite()).add(pad.zeros(0));
        return solvers.computeIfAbsent(
                        direction,
                        _ -> new SaddleSolver(multiplier(direction.matrix()), direction, columnSide.rows(), workspace))
                .solve(rowSide, columnSide);
    }

    @Override
    public Dot track(Operation.Track track, Column[] values) {
        if (prelude != null) {
            if (track.name().equals(Tracks.DRIFT)) {
                try (var _ = pad.scope()) {
                    drift.add(span(values[0].rows().length())
                            .absorb(List.of(values[0].retain()))
                            .getFirst());
                }
            } else {
                waiting.computeIfAbsent(track.name(), _ -> new ArrayList<>()).add(values[0].retain());
            }
            return Interpretation.super.track(track, values);
        }
        List<Column> earlier = waiting.get(Tracks.VECTOR + track.name());
        Column[] pair = earlier == null ? values : new Column[] {values[0], earlier.get(track.position())};
        Dot square = pair.length == 2 ? distances.track(track.name(), pair) : Interpretation.super.track(track, values);
        tracked.accept(track, pair);
        if (earlier != null) {
            pair[1].release();
        }
        return square;
    }

    public Span span(long length) {
        return Objects.requireNonNull(spans.get(length));
    }

    /** Keeps an operand with one reference for each Onsager term that will read it. */
    private List<Coordinates[]> hold(List<Node> nodes, List<Column[]> batch) {
        for (int i = 0; i < nodes.size(); i++) {
            Column operand = batch.get(i)[0];
            for (int reader = 0; reader < setting.footprint().terms().readers(nodes.get(i)); reader++) {
                held.put(nodes.get(i), operand.retain());
            }
            operand.release();
        }
        return List.of();
    }

    private OnsagerTerm onsagerTerm(Direction direction, Node product, ToDoubleFunction<Node> scalars) {
        int[] places = setting.footprint().terms().places(product);
        Operation.Measured measured = plan.measured(product);
        double[] coefficients = new double[places.length];
        Arrays.setAll(
                coefficients,
                i -> measured == null
                        ? evolution(setting.own(), direction).b(places[i], plan.place(product))
                        : scalars.applyAsDouble(measured.coefficients().get(i)));
        return new OnsagerTerm(places, coefficients);
    }

    private Column subtractHeld(Column product, Direction direction, OnsagerTerm term) {
        if (term.places().length == 0) {
            return product;
        }
        Column[] terms = new Column[term.places().length + 1];
        double[] weights = new double[terms.length];
        terms[0] = product;
        weights[0] = 1;
        for (int i = 1; i < terms.length; i++) {
            terms[i] = Objects.requireNonNull(
                    held.get(plan.products(direction.opposite()).get(term.places()[i - 1])));
            weights[i] = -term.coefficients()[i - 1];
        }
        Column result = product.rows().combine(0, terms, weights);
        Arrays.stream(terms).forEach(Column::release);
        return result;
    }

    private Column subtract(Column product, Coordinates term) {
        if (term.size() == 0) {
            return product;
        }
        try (var whole = new ColumnVariable(product);
                var part = new ColumnVariable(span(product.rows().length()).realise(term))) {
            return product.rows().sum(1, whole.get(), -1, part.get());
        }
    }

    private List<Column[]> comparisonProducts(Plan apart, Direction direction, List<Node> nodes, List<Column[]> batch) {
        try (var _ = pad.scope()) {
            List<Coordinates> directions = new ArrayList<>();
            for (Coordinates[] operand : span(direction.columns()).absorbOperands(batch)) {
                directions.add(coupling(direction).newDirection(operand[0]));
            }
            List<Column[]> results = new ArrayList<>();
            for (Coordinates product : multiplier(direction.matrix())
                    .times(direction, List.of(), directions)
                    .ofCoordinates()) {
                Coordinates result = comparison(apart, direction, apart.place(nodes.get(results.size())), product);
                results.add(new Column[] {span(direction.rows()).realise(result)});
            }
            return results;
        }
    }

    private Coordinates comparison(Plan plan, Direction direction, int t, Coordinates product) {
        Evolution followed = evolution(Objects.requireNonNull(setting.comparison()), direction);
        long owner = 2L * direction.matrix().index() + (direction.transposed() ? 1 : 0);
        return coupling(direction)
                .comparisonProduct(
                        product,
                        coupling(direction.opposite()),
                        streams.of(Purpose.INDEPENDENT_COPY, owner, t),
                        pad.of(followed.omegaColumns()[t]),
                        pad.of(followed.bColumns()[t])
                                .where(plan.removedTerms(direction, t).negate()));
    }

    private Multiplier multiplier(RandomMatrix matrix) {
        return matrices.computeIfAbsent(matrix, _ -> {
            Footprint footprint = setting.footprint();
            HiddenRows hidden = footprint.hiddenRows(matrix);
            IntFunction<RandomStream> own = owner -> streams.of(Purpose.ENTRIES, owner, matrix.index());
            if (footprint.isLazy(matrix) && matrix.ensemble() instanceof Invariant ensemble) {
                return new LazyMatrix(
                        ensemble.lazy(pad, hidden, length -> span(length).fresh(), own), pad, this::span);
            }
            MemorySegment memory = footprint.isStored(matrix)
                    ? workspace.allocate((long) (matrix.storedDoubles() * Double.BYTES))
                    : null;
            DenseMatrix dense =
                    new DenseMatrix(matrix.ensemble().entries(matrix, workspace.workers(), own, memory), this::span);
            return hidden.count() == 0 ? dense : new CompletedMatrix(dense, hidden, pad);
        });
    }

    private Coupling coupling(Direction direction) {
        return couplings.computeIfAbsent(
                direction,
                _ -> new Coupling(
                        direction,
                        span(direction.columns()),
                        setting.footprint().hiddenRows(direction.matrix()),
                        pad));
    }

    private CoordinateList operands(Direction direction) {
        return operands.computeIfAbsent(direction, _ -> new CoordinateList(pad));
    }

    private static Evolution evolution(Map<String, Evolution> all, Direction direction) {
        return Objects.requireNonNull(all.get(direction.name()));
    }
}

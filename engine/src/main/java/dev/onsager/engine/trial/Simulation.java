package dev.onsager.engine.trial;

import dev.onsager.engine.ArraySink;
import dev.onsager.engine.exec.Draws;
import dev.onsager.engine.exec.Meaning;
import dev.onsager.engine.graph.Direction;
import dev.onsager.engine.graph.Law;
import dev.onsager.engine.graph.Node;
import dev.onsager.engine.graph.Operation;
import dev.onsager.engine.graph.RandomMatrix;
import dev.onsager.engine.plan.Plan;
import dev.onsager.engine.plan.Space;
import dev.onsager.engine.result.Evolution;
import dev.onsager.engine.result.Storage;
import dev.onsager.engine.rows.Column;
import dev.onsager.engine.rows.Held;
import dev.onsager.engine.rows.Rows;
import dev.onsager.engine.rows.Source;
import dev.onsager.engine.rows.Workspace;
import dev.onsager.engine.saddle.ConvexSide;
import dev.onsager.engine.saddle.SaddleSolver;
import dev.onsager.engine.span.Coordinates;
import dev.onsager.engine.span.Span;
import dev.onsager.engine.trial.Streams.Purpose;
import dev.onsager.kernels.RandomStream;
import dev.onsager.kernels.Strip;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/** One trial: the method on real matrices, and if coupled, its comparison process in lockstep on the same ones. */
final class Simulation implements Meaning {
    /**
     * What all trials of a run share.
     *
     * @param own the program's state evolution, whose b the method subtracts; empty if it has none
     * @param comparison the comparison process; null unless coupled
     */
    record Setting(
            Plan plan,
            Footprint footprint,
            Map<String, Evolution> own,
            @Nullable Map<String, Evolution> comparison) {}

    private final Setting setting;
    private final Plan plan;
    private final Workspace workspace;
    private final Streams streams;
    private final @Nullable Export export;
    private final Map<Long, Span> spans = new HashMap<>();
    private final Map<RandomMatrix, Multiplier> matrices = new LinkedHashMap<>();
    private final Map<Direction, SaddleSolver> solvers = new HashMap<>();
    private final Map<Direction, Coupling> couplings = new LinkedHashMap<>();

    /** The method's operands; empty arrays for those that no Onsager term needs. */
    private final Map<Direction, List<double[]>> operands = new HashMap<>();

    Simulation(Setting setting, Workspace workspace, Streams streams, @Nullable ArraySink sink) {
        this.setting = setting;
        this.plan = setting.plan();
        this.workspace = workspace;
        this.streams = streams;
        export = sink == null ? null : new Export(sink, this::span);
        for (Space space : plan.spaces()) {
            int owner = spans.size();
            Footprint footprint = setting.footprint();
            spans.put(
                    space.length(),
                    new Span(
                            new Rows(workspace, space.length()),
                            index -> streams.of(Purpose.LAZY, owner, index)::normals,
                            footprint.spares(space),
                            footprint.regenerates()));
        }
    }

    /** The coupling of the only direction, for the bounds. */
    Coupling coupling(Direction direction) {
        return couplings.computeIfAbsent(direction, _ -> new Coupling(direction, span(direction.columns())));
    }

    /** Passes on the arrays that are complete only at the end. */
    void finish() {
        if (export != null) {
            couplings.values().forEach(export::coupling);
            matrices.forEach((matrix, multiplier) -> {
                if (multiplier instanceof DenseMatrix dense
                        && setting.footprint().storage() == Storage.STORED) {
                    export.matrix(matrix, dense);
                }
            });
        }
    }

    @Override
    public int lanes() {
        return setting.comparison() == null ? 1 : 2;
    }

    @Override
    public Rows rows(long length) {
        return span(length).rows();
    }

    @Override
    public Column draw(Operation.Draw draw, long length) {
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
    public boolean checksTrackedScalars() {
        return true;
    }

    @Override
    public Source loaded(MemorySegment entries) {
        return (scratch, first, out, count) -> out.copyFrom(new Strip().at(entries, first), count);
    }

    @Override
    public Column[] product(Direction direction, Column[] lanes) {
        int t = operands(direction).size();
        boolean debiased = Plan.isDebiased(plan.products(direction).get(t));
        Multiplier matrix = multiplier(direction.matrix());
        double[][] coordinates = absorb(span(direction.columns()), lanes, debiased || matrix.needsCoordinates());
        operands(direction).add(coordinates[0]);

        double[] basisVector = lanes.length == 1 ? null : coupling(direction).extend(coordinates[1]);
        Multiplier.Answer answer = matrix.times(direction, lanes[0], coordinates[0], basisVector);
        double[] method = answer.coordinates();
        if (debiased) {
            double[] removed = plan.memory(
                    direction, t, evolution(setting.own(), direction).bColumns()[t], true);
            method = Coordinates.plus(method, -1, operands(direction.opposite()), removed);
        } else if (lanes.length == 1 && answer.column() != null) {
            return new Column[] {answer.column()};
        }
        Span results = span(direction.rows());
        Column[] realised = lanes.length == 1
                ? results.realise(method)
                : results.realise(method, comparison(direction, t, answer.ofBasisVector()));
        if (answer.column() != null) {
            try (Held product = new Held(answer.column());
                    Held correction = new Held(realised[0])) {
                realised[0] = results.rows().sum(1, product.get(), 1, correction.get());
            }
        }
        return realised;
    }

    @Override
    public Column[] saddle(Direction direction, ConvexSide rowSide, ConvexSide columnSide) {
        operands(direction).add(new double[0]);
        operands(direction.opposite()).add(new double[0]);
        return solvers.computeIfAbsent(
                        direction,
                        _ -> new SaddleSolver(
                                new RealDesign(multiplier(direction.matrix()), direction, columnSide.rows())))
                .solve(rowSide, columnSide);
    }

    @Override
    public void track(Node node, Column[] values) {
        if (export != null && node.operation() instanceof Operation.Track track) {
            export.iterate(
                    track.name(),
                    track.position(),
                    Objects.requireNonNull(plan.tracks().get(track.name())).size(),
                    values);
        }
    }

    /** The coordinates of each lane's operand; the method's are left empty unless wanted. */
    private static double[][] absorb(Span span, Column[] lanes, boolean method) {
        if (lanes.length == 1) {
            return new double[][] {method ? span.absorb(lanes[0]) : new double[0]};
        }
        return method ? span.absorb(lanes[0], lanes[1]) : new double[][] {new double[0], span.absorb(lanes[1])};
    }

    /** yₜ = Σ Ωₛₜ·zₛ + Σ bₛₜ·fₛ(y). */
    private double[] comparison(Direction direction, int t, double[] product) {
        Coupling own = coupling(direction);
        Coupling opposite = coupling(direction.opposite());
        RandomStream prime =
                streams.of(Purpose.PRIME, 2L * direction.matrix().index() + (direction.transposed() ? 1 : 0), t);
        own.addGaussian(product, opposite, workspace.normals(prime, opposite.operands.size()));
        Evolution evolution = evolution(Objects.requireNonNull(setting.comparison()), direction);
        double[] w = Coordinates.combination(own.gaussians, evolution.omegaColumns()[t]);
        return Coordinates.plus(
                w, 1, opposite.operands, plan.memory(direction, t, evolution.bColumns()[t], false));
    }

    private Multiplier multiplier(RandomMatrix matrix) {
        Storage storage = setting.footprint().storage();
        return matrices.computeIfAbsent(
                matrix,
                _ -> storage == Storage.LAZY && matrix.given() == null
                        ? new LazyMatrix(this::span)
                        : DenseMatrix.of(
                                matrix,
                                storage == Storage.STORED,
                                streams.of(Purpose.ENTRIES, 0, matrix.index()),
                                workspace,
                                this::span));
    }

    private List<double[]> operands(Direction direction) {
        return operands.computeIfAbsent(direction, _ -> new ArrayList<>());
    }

    private Span span(long length) {
        return Objects.requireNonNull(spans.get(length));
    }

    private static Evolution evolution(Map<String, Evolution> all, Direction direction) {
        return Objects.requireNonNull(all.get(direction.name()));
    }
}

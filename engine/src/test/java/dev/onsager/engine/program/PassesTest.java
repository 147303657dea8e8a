package dev.onsager.engine.program;

import static dev.onsager.engine.program.Functions.mean;
import static dev.onsager.engine.program.Functions.tanh;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.onsager.engine.Onsager;
import dev.onsager.engine.Options;
import dev.onsager.engine.Run;
import dev.onsager.engine.exec.Executor;
import dev.onsager.engine.graph.Graph;
import dev.onsager.engine.matrix.Coupling;
import dev.onsager.engine.matrix.Direction;
import dev.onsager.engine.matrix.Ensemble;
import dev.onsager.engine.matrix.Gaussian;
import dev.onsager.engine.matrix.HiddenRows;
import dev.onsager.engine.matrix.Invariant;
import dev.onsager.engine.matrix.RandomMatrix;
import dev.onsager.engine.plan.Plan;
import dev.onsager.engine.result.Storage;
import dev.onsager.engine.rows.MemoryPool;
import dev.onsager.engine.rows.Workspace;
import dev.onsager.engine.trial.Footprint;
import dev.onsager.engine.trial.Simulation;
import dev.onsager.kernels.Coordinates;
import dev.onsager.kernels.RandomStream;
import dev.onsager.kernels.Scratchpad;
import dev.onsager.kernels.Workers;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** How often a run reads its memory, and what it allocates. */
class PassesTest {
    private static final int UNITS = 8, STEPS = 3, N = 3000, D = 2000;
    private static final Options FEW = Options.DEFAULT.withParticles(1 << 14);

    /** The number of vectors in each pass over a matrix. */
    private final List<Integer> widths = new ArrayList<>();

    @ParameterizedTest
    @CsvSource({"SIMULATE, 8", "COUPLE, 16"})
    void aNetworkReadsAStoredMatrixOnceForEachDirectionAndStep(Run run, int width) {
        try (Onsager onsager = Onsager.open(1, 1L << 30)) {
            onsager.run(run, network(new Counted()), FEW.withStorage(Storage.STORED));
        }
        assertThat(widths).hasSize(2 * STEPS).containsOnly(width);
    }

    @Test
    void aNetworkReadsEachSpanOfALazyMatrixOnceAStep() {
        Plan plan = new Plan(Graph.of(network(new Gaussian())).nodes());
        Simulation.Setting setting = new Simulation.Setting(
                plan, Footprint.choose(plan, null, 1, Storage.LAZY, 1L << 30), Map.of(), null, Set.of());
        try (MemoryPool pool = new MemoryPool(1L << 30);
                Workspace workspace = new Workspace(1, pool, () -> false)) {
            List<Long> passes = Executor.run(
                    plan,
                    workspace,
                    () -> new Simulation(setting, workspace, 1, 0, (_, _) -> {}),
                    _ -> {},
                    (simulation, _) -> List.of(
                            simulation.span(N).rows().basis().passes(),
                            simulation.span(D).rows().basis().passes()));
            assertThat(passes).containsOnly((long) STEPS);
        }
    }

    /** A batch must give what the same products give one by one, which a dependence of weight 0 forces. */
    @ParameterizedTest
    @EnumSource(names = {"STORED", "STREAMED"})
    void aBatchChangesNoBitOfADenseProduct(Storage storage) {
        for (boolean symmetric : new boolean[] {true, false}) {
            assertThat(energies(storage, symmetric, false)).isEqualTo(energies(storage, symmetric, true));
        }
    }

    /**
     * A step may allocate a few small objects. Arrays of coordinates would take 8 bytes more for each earlier product.
     */
    @ParameterizedTest
    @EnumSource(names = {"PREDICT", "COUPLE"})
    void aWarmStepAllocatesNothingThatGrows(Run run) {
        try (Onsager onsager = Onsager.open(1, 1L << 30)) {
            long deadline = System.nanoTime() + 90_000_000_000L;
            double growth;
            // Until they are compiled, the vector loops allocate for each row.
            do {
                long[] small = bytesOfSteps(onsager, run, 600), large = bytesOfSteps(onsager, run, 6000);
                growth = Math.max(large[0], Math.max(small[1], large[1])) - small[0];
            } while (growth >= 8 * 100 && System.nanoTime() < deadline);
            assertThat(growth).isLessThan(8 * 100);
        }
    }

    /** The least that a step allocates among steps 15 to 25, and among those 100 later. */
    private static long[] bytesOfSteps(Onsager onsager, Run run, int n) {
        Program program = Program.of(p -> {
            Operator a = p.goe("A", n);
            Expr x = p.normal(n);
            for (int t = 0; t < 126; t++) {
                x = a.debiased(tanh(x.times(3)));
                p.track("x", x);
            }
        });
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        List<Long> marks = new ArrayList<>();
        Options options =
                Options.DEFAULT.withStorage(Storage.LAZY).withParticles(run == Run.PREDICT ? 8200 + 4L * n : 8200);
        onsager.run(run, program, options.withProgress((phase, _) -> {
            if (phase.equals("predict") == (run == Run.PREDICT)) {
                marks.add(threads.getCurrentThreadAllocatedBytes());
            }
        }));
        return IntStream.of(15, 115)
                .mapToLong(from -> IntStream.range(from, from + 10)
                        .mapToLong(t -> marks.get(t + 1) - marks.get(t))
                        .min()
                        .orElseThrow())
                .toArray();
    }

    private static double[] energies(Storage storage, boolean symmetric, boolean chained) {
        Program program = Program.of(p -> {
            Operator a = symmetric ? p.goe("A", 301) : p.gaussian("A", 301, 203);
            Expr x = p.zeros(a.rows());
            for (Operator direction : List.of(a, a.transpose())) {
                for (int k = 0; k < 19; k++) {
                    Expr operand = p.normal(direction.columns());
                    x = direction.times(chained ? operand.plus(mean(x).times(0)) : operand);
                    p.track("energy", mean(x.pow(2)));
                }
            }
        });
        try (Onsager onsager = Onsager.open(2, 1L << 30)) {
            return onsager.trials(Run.SIMULATE, program, null, 0, FEW.withStorage(storage))
                    .getFirst()
                    .scalars()
                    .get("energy");
        }
    }

    private static Program network(Ensemble ensemble) {
        return Program.of(p -> {
            Operator x = Operator.of(p.graph, new Direction(p.graph.matrix("X", N, D, ensemble, 1.0 / D, null), false));
            Expr y = p.normal(N);
            List<Expr> weights = Stream.generate(() -> p.normal(D)).limit(UNITS).toList();
            for (int t = 0; t < STEPS; t++) {
                List<Expr> hidden = weights.stream().map(w -> tanh(x.times(w))).toList();
                Expr residual = hidden.stream().reduce(y, Expr::minus);
                p.track("loss", mean(residual.pow(2)));
                List<Expr> before = weights;
                weights = IntStream.range(0, UNITS)
                        .mapToObj(k -> before.get(k)
                                .plus(x.transpose()
                                        .times(residual.times(
                                                hidden.get(k).pow(2).minus(1)))
                                        .times(-0.1)))
                        .map(Functions::tanh)
                        .toList();
            }
            p.track(
                    "norm",
                    mean(weights.stream().reduce(Expr::plus).orElseThrow().pow(2)));
        });
    }

    /** The Gaussian ensemble, noting each pass over its entries. */
    private final class Counted implements Invariant {
        private final Gaussian gaussian = new Gaussian();

        @Override
        public DenseEntries entries(
                RandomMatrix matrix, Workers workers, IntFunction<RandomStream> streams, MemorySegment memory) {
            DenseEntries entries = gaussian.entries(matrix, workers, streams, memory);
            return new DenseEntries() {
                @Override
                public void multiply(boolean transposed, List<MemorySegment> x, List<MemorySegment> y) {
                    widths.add(x.size());
                    entries.multiply(transposed, x, y);
                }

                @Override
                public double get(long row, long column) {
                    return entries.get(row, column);
                }
            };
        }

        @Override
        public boolean symmetric() {
            return gaussian.symmetric();
        }

        @Override
        public Limit limit() {
            return gaussian.limit();
        }

        @Override
        public double storedDoubles(double rows, double columns) {
            return gaussian.storedDoubles(rows, columns);
        }

        @Override
        public Answers lazy(
                Scratchpad pad,
                HiddenRows hidden,
                LongFunction<Coordinates> gaussians,
                IntFunction<RandomStream> streams) {
            return gaussian.lazy(pad, hidden, gaussians, streams);
        }

        @Override
        public Coordinates coupledProduct(Coupling coupling, Coupling.Step step) {
            return gaussian.coupledProduct(coupling, step);
        }
    }
}

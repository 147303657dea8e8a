package dev.onsager.engine.trial;

import dev.onsager.engine.Options;
import dev.onsager.engine.Progress;
import dev.onsager.engine.bounds.Theorems;
import dev.onsager.engine.exec.Executor;
import dev.onsager.engine.exec.Machine;
import dev.onsager.engine.graph.Direction;
import dev.onsager.engine.graph.Node;
import dev.onsager.engine.graph.Operation;
import dev.onsager.engine.plan.Plan;
import dev.onsager.engine.program.InvalidProgramException;
import dev.onsager.engine.result.Evolution;
import dev.onsager.engine.result.Prediction;
import dev.onsager.engine.result.Storage;
import dev.onsager.engine.result.Trial;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Checks that a program can be simulated or coupled, and runs its trials. */
public final class Trials {
    private final Machine machine;
    private final Plan plan;
    private final boolean coupled;
    private final Options options;
    private final Footprint footprint;

    public Trials(Machine machine, Plan plan, boolean coupled, Options options) {
        this.machine = machine;
        this.plan = plan;
        this.coupled = coupled;
        this.options = options;
        if (coupled) {
            requireCouplable();
        } else if (!plan.predictable()) {
            refuse(
                    plan.nodes().stream().filter(Plan::isDebiased).toList(),
                    "debiased needs a state evolution, and there is none for a loaded matrix with loaded vectors; measure the Onsager term with derivative instead");
        }
        footprint = Footprint.choose(
                plan, coupled ? 2 : 1, options.storage(), machine.pool().limit());
    }

    public Storage storage() {
        return footprint.storage();
    }

    /** The peak memory. */
    public long bytes() {
        return machine.width(options.trials(), footprint.bytes()) * footprint.bytes();
    }

    public List<Trial> run(@Nullable Prediction prediction, int first, int count, Progress listener) {
        if (prediction == null && (coupled || plan.debiases())) {
            throw new IllegalArgumentException("the trials of this program need its prediction");
        }
        Map<String, Evolution> own = prediction == null ? Map.of() : prediction.evolution();
        Theorems theorems = coupled && prediction != null ? new Theorems(plan, prediction) : null;
        Map<String, Evolution> comparison = prediction == null || prediction.mismatch() == null
                ? own
                : prediction.mismatch().imposed();
        Simulation.Setting setting = new Simulation.Setting(plan, footprint, own, coupled ? comparison : null);
        return machine.run(count, footprint.bytes(), "trials", listener, (index, workspace, progress) -> {
            int trial = first + index;
            return Executor.run(
                    plan,
                    workspace,
                    () -> new Simulation(
                            setting,
                            workspace,
                            new Streams(options.seed(), trial),
                            trial == 0 ? options.arrays() : null),
                    share -> progress.accept(storage() == Storage.LAZY ? share * share : share),
                    (simulation, executor) -> {
                        Trial result = new Trial(
                                trial,
                                executor.scalars(),
                                coupled ? executor.squaredDistances() : Map.of(),
                                boundTerms(theorems, simulation));
                        simulation.finish();
                        return result;
                    });
        });
    }

    private static double[] boundTerms(@Nullable Theorems theorems, Simulation simulation) {
        Direction direction = theorems == null ? null : theorems.direction();
        if (theorems == null || direction == null) {
            return new double[0];
        }
        Coupling coupling = simulation.coupling(direction);
        return theorems.terms(coupling.operands, coupling.factor, coupling.products, coupling.gaussians);
    }

    private void requireCouplable() {
        refuse(
                plan.nodesOf(Operation.Saddle.class),
                "the coupling covers first-order programs only, and argmin is not one; use simulate, which sets the run beside its prediction");
        plan.products().forEach((direction, products) -> {
            if (direction.matrix().given() != null) {
                refuse(
                        products,
                        direction.matrix().name()
                                + " is your own matrix, and the coupling is built from the Gaussian law of a random one; use simulate");
            }
            if (products.size() > direction.columns()) {
                refuse(
                        products.subList((int) direction.columns(), products.size()),
                        "the coupling needs a new direction for each product, and " + direction.name() + " has only "
                                + direction.columns() + "; use a larger size or fewer steps");
            }
        });
    }

    private static void refuse(List<Node> nodes, String reason) {
        if (!nodes.isEmpty()) {
            throw new InvalidProgramException(nodes.getFirst().origin(), reason);
        }
    }
}

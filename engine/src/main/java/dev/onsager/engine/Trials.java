package dev.onsager.engine;

import dev.onsager.engine.bounds.FirstOrderForm;
import dev.onsager.engine.bounds.Theorems;
import dev.onsager.engine.exec.Executor;
import dev.onsager.engine.exec.JobRunner;
import dev.onsager.engine.graph.Graph;
import dev.onsager.engine.graph.Node;
import dev.onsager.engine.graph.Operation;
import dev.onsager.engine.graph.Place;
import dev.onsager.engine.plan.Plan;
import dev.onsager.engine.program.InvalidProgramException;
import dev.onsager.engine.program.Origin;
import dev.onsager.engine.result.Evolution;
import dev.onsager.engine.result.Prediction;
import dev.onsager.engine.result.Storage;
import dev.onsager.engine.result.Trial;
import dev.onsager.engine.trial.Footprint;
import dev.onsager.engine.trial.Simulation;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/** Checks that a program can be simulated or coupled, and runs its trials. */
final class Trials {
    private final JobRunner runner;
    private final Plan plan;
    private final boolean coupled;
    private final Options options;
    private final Footprint footprint;

    Trials(JobRunner runner, Plan plan, boolean coupled, Options options) {
        this.runner = runner;
        this.plan = plan;
        this.coupled = coupled;
        this.options = options;
        if (coupled) {
            requireCouplable();
        } else if (!plan.predictable()) {
            refuse(
                    plan.nodes().stream().filter(Plan::needsPrediction).toList(),
                    "debiased needs a state evolution, and there is none for a loaded matrix with loaded vectors; add measured=True");
        }
        footprint = Footprint.choose(
                plan, coupled ? 2 : 1, options.storage(), runner.pool().limit());
    }

    Storage storage() {
        return footprint.storage();
    }

    /** A rough time of all trials. */
    double seconds() {
        return options.trials() * footprint.seconds();
    }

    /** The peak memory. */
    long bytes() {
        return runner.width(options.trials(), footprint.bytes()) * footprint.bytes();
    }

    List<Trial> run(@Nullable Prediction prediction, int first, int count, DoubleConsumer listener) {
        if (prediction == null && (coupled || plan.nodes().stream().anyMatch(Plan::needsPrediction))) {
            throw new IllegalArgumentException("the trials of this program need its prediction");
        }
        Map<String, Evolution> own = prediction == null ? Map.of() : prediction.evolution();
        FirstOrderForm form = coupled ? FirstOrderForm.of(plan) : null;
        Map<String, Evolution> comparison = prediction == null || prediction.mismatch() == null
                ? own
                : prediction.mismatch().imposed();
        Simulation.Setting setting = new Simulation.Setting(plan, footprint, own, coupled ? comparison : null);
        return runner.run(count, footprint.bytes(), listener, (index, workspace, progress) -> {
            int trial = first + index;
            Export export =
                    trial == 0 && options.arrays() != null ? new Export(options.arrays(), plan, storage()) : null;
            return Executor.run(
                    plan,
                    workspace,
                    () -> new Simulation(
                            setting, workspace, options.seed(), trial, export == null ? (_, _) -> {} : export::iterate),
                    share -> progress.accept(storage() == Storage.LAZY ? share * share : share),
                    (simulation, executor) -> {
                        double[] terms = form == null || prediction == null
                                ? new double[0]
                                : new Theorems(workspace.pad(), form, prediction)
                                        .terms(simulation.couplings().getFirst());
                        Trial result = new Trial(
                                trial, executor.scalars(), coupled ? executor.squaredDistances() : Map.of(), terms);
                        if (export != null) {
                            export.finish(simulation);
                        }
                        return result;
                    });
        });
    }

    private void requireCouplable() {
        if (plan.productCount() > Graph.MAX_REMEMBERED) {
            throw new InvalidProgramException("the coupling remembers every product, and may have up to "
                    + Graph.MAX_REMEMBERED + "; use simulate, or fewer steps");
        }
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
            Place place = nodes.getFirst().place();
            throw new InvalidProgramException(new Origin(place.line(), place.column(), place.step()), reason);
        }
    }
}

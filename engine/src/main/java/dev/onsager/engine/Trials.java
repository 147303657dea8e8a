package dev.onsager.engine;

import dev.onsager.engine.bounds.FirstOrderForm;
import dev.onsager.engine.bounds.Followed;
import dev.onsager.engine.bounds.Terms;
import dev.onsager.engine.exec.Executor;
import dev.onsager.engine.exec.JobRunner;
import dev.onsager.engine.graph.Graph;
import dev.onsager.engine.graph.Node;
import dev.onsager.engine.graph.Place;
import dev.onsager.engine.matrix.RandomMatrix;
import dev.onsager.engine.plan.Plan;
import dev.onsager.engine.plan.Tracks;
import dev.onsager.engine.program.InvalidProgramException;
import dev.onsager.engine.program.Origin;
import dev.onsager.engine.result.Evolution;
import dev.onsager.engine.result.Prediction;
import dev.onsager.engine.result.Storage;
import dev.onsager.engine.result.Trial;
import dev.onsager.engine.rows.Workspace;
import dev.onsager.engine.trial.Distances;
import dev.onsager.engine.trial.Footprint;
import dev.onsager.engine.trial.Simulation;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.DoubleConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks that a program can be simulated or coupled, and runs its trials. */
final class Trials {
    private final JobRunner runner;
    private final Plan plan;
    private final @Nullable Comparison comparison;
    private final Options options;
    private final Footprint footprint;

    Trials(JobRunner runner, Plan plan, @Nullable Comparison comparison, Options options) {
        this.runner = runner;
        this.plan = plan;
        this.comparison = comparison;
        this.options = options;
        if (comparison != null) {
            requireCouplable();
        } else if (!plan.predictable()) {
            refuse(
                    plan.nodes().stream().filter(Plan::needsPrediction).toList(),
                    "debiased needs a state evolution, and there is none for a loaded matrix with loaded vectors; add measured=True");
        }
        footprint = footprint(comparison == null ? null : comparison.typicalPlan(), options.storage());
    }

    private Footprint footprint(@Nullable Plan apart, Storage storage) {
        return Footprint.choose(
                plan,
                apart,
                comparison != null && apart == null ? 2 : 1,
                storage,
                runner.pool().limit());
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
        if (prediction == null && (comparison != null || plan.nodes().stream().anyMatch(Plan::needsPrediction))) {
            throw new IllegalArgumentException("the trials of this program need its prediction");
        }
        Map<String, Evolution> own = prediction == null ? Map.of() : prediction.evolution();
        Plan apart = comparison == null || prediction == null ? null : comparison.plan(prediction);
        Map<String, Evolution> followed =
                comparison == null || prediction == null ? null : comparison.evolution(prediction);
        if (followed != null && !followed.values().stream().allMatch(Evolution::hasSigma)) {
            throw new IllegalArgumentException("coupled trials need all of Σ; make their prediction with Run.COUPLE");
        }
        Footprint exact = apart == null ? footprint : footprint(apart, storage());
        FirstOrderForm form = comparison == null ? null : comparison.form;
        Simulation.Setting setting = new Simulation.Setting(
                plan, exact, own, followed, form == null || options.lipschitz() == null ? Set.of() : form.witnesses());
        return runner.run(count, exact.bytes(), listener, (index, workspace, progress) -> {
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
                        Distances distances = simulation.distances;
                        Trial result = new Trial(
                                trial,
                                executor.scalars(),
                                distances.squaredErrors(),
                                terms(simulation, workspace, prediction),
                                followed != null ? distances.squaredNorms() : null,
                                plan.statistics().isEmpty() ? null : executor.statistics());
                        if (export != null) {
                            export.finish(simulation);
                        }
                        return result;
                    });
        });
    }

    private double[] terms(Simulation simulation, Workspace workspace, @Nullable Prediction prediction) {
        if (comparison == null || comparison.form == null || prediction == null) {
            return new double[0];
        }
        return new Terms(
                        new Followed(workspace.pad(), comparison.form, prediction, comparison.compared),
                        simulation.couplings(),
                        simulation.drift)
                .of(
                        simulation.distances::of,
                        simulation.comparisonScalars.getOrDefault(Tracks.OFFSET, new double[0]),
                        simulation::otherCorner);
    }

    private void requireCouplable() {
        if (plan.productCount() > Graph.MAX_REMEMBERED) {
            throw new InvalidProgramException("the coupling remembers every product, and may have up to "
                    + Graph.MAX_REMEMBERED + "; use simulate, or fewer steps");
        }
        plan.products().forEach((direction, products) -> {
            RandomMatrix matrix = direction.matrix();
            if (matrix.given() != null) {
                refuse(
                        products,
                        matrix.name()
                                + " is your own matrix, and the coupling is built from the Gaussian law of a random one; use simulate");
            }
            if (!matrix.isInvariant()) {
                refuse(
                        products,
                        "the coupling is built from the Gaussian law, and " + matrix.name()
                                + " has entries of another; use simulate, or goe or gaussian");
            }
            // The two directions of a Haar matrix draw on the same directions.
            List<Node> sharing = matrix.hasGaussianLimit()
                    ? products
                    : Stream.concat(products.stream(), plan.products(direction.opposite()).stream())
                            .sorted(Node.IN_ORDER)
                            .toList();
            if (sharing.size() > direction.columns()) {
                refuse(
                        sharing.subList((int) direction.columns(), sharing.size()),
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

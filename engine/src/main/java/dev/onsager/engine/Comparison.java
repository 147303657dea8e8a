package dev.onsager.engine;

import dev.onsager.engine.bounds.FirstOrderForm;
import dev.onsager.engine.comparison.Graft;
import dev.onsager.engine.comparison.Unrolling;
import dev.onsager.engine.evolution.StateEvolution;
import dev.onsager.engine.exec.JobRunner;
import dev.onsager.engine.exec.StepFailure;
import dev.onsager.engine.graph.Graph;
import dev.onsager.engine.plan.Plan;
import dev.onsager.engine.plan.Tracks;
import dev.onsager.engine.program.InvalidProgramException;
import dev.onsager.engine.program.Program;
import dev.onsager.engine.result.Evolution;
import dev.onsager.engine.result.Prediction;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The comparison process of a coupled run: its plan, if it needs one of its own, and its state evolution. */
final class Comparison {
    /** The particles on which the inner steps of saddle updates are counted. */
    private static final long COUNTING_PARTICLES = 8192;

    /** Null unless the run is coupled to another program with the same matrices. */
    final @Nullable Plan compared;

    /** One with other sizes has no drift for these vectors, so only its Σ and b are followed. */
    final @Nullable Plan ofOtherSize;

    /** Null unless the theorems apply. */
    final @Nullable FirstOrderForm form;

    private final Plan method;

    Comparison(Plan method, @Nullable Program other) {
        this.method = method;
        Plan plan = other == null ? null : Plan.forPrediction(Graph.of(other).nodes());
        boolean fits = plan != null && plan.matrices().containsAll(method.matrices());
        compared = fits ? plan : null;
        ofOtherSize = fits ? null : plan;
        FirstOrderForm found = FirstOrderForm.of(method);
        // Another drift can be set against the method's only where the tracked vectors are the iterates.
        form = found != null && (compared == null || found.tracksIterates()) ? found : null;
    }

    /** A plan of about the right size, before the state evolution has run. Null if it runs in lockstep. */
    @Nullable
    Plan typicalPlan() {
        return compared != null
                ? Graft.plan(method, compared, Map.of(), false)
                : method.hasSaddles() ? Unrolling.typical(method) : null;
    }

    @Nullable
    Plan plan(Prediction prediction) {
        Prediction.Unrolled unrolled = prediction.unrolled();
        Prediction.Mismatch mismatch = prediction.mismatch();
        if ((compared != null && mismatch == null) || (method.hasSaddles() && unrolled == null)) {
            throw new IllegalArgumentException(
                    "these trials need the prediction of a coupled run with the same options");
        }
        if (compared != null && mismatch != null) {
            return Graft.plan(method, compared, mismatch.imposed(), false);
        }
        return unrolled == null
                ? null
                : Unrolling.plan(method, prediction.responses(), unrolled.steps(), unrolled.damping());
    }

    /** The Σ and b of that plan, or of the method's if there is none. */
    Map<String, Evolution> evolution(Prediction prediction) {
        Prediction.Mismatch mismatch = prediction.mismatch();
        if (mismatch != null) {
            return compared == null ? mismatch.imposed() : Graft.withoutMemory(mismatch.imposed());
        }
        return prediction.unrolled() == null
                ? prediction.evolution()
                : prediction.unrolled().evolution();
    }

    /** Adds to the method's own prediction what its comparison process needs. */
    Prediction complete(Prediction own, JobRunner runner, StateEvolution.Choices choices) {
        if (method.hasSaddles() && (ofOtherSize != null || choices.comparison() != null)) {
            throw new InvalidProgramException(Graft.ONLY_ITS_OWN);
        }
        if (ofOtherSize != null) {
            Map<String, Evolution> imposed =
                    new StateEvolution(runner, ofOtherSize, choices).process().evolution();
            Prediction observed =
                    new StateEvolution(runner, method.forPrediction(), choices.following(imposed)).process();
            return with(own, new Prediction.Mismatch(imposed, observed.evolution(), null), null);
        }
        if (compared != null) {
            Map<String, Evolution> imposed =
                    new StateEvolution(runner, compared, choices).process().evolution();
            StateEvolution following = new StateEvolution(
                    runner,
                    Graft.plan(method, compared, imposed, true),
                    choices.following(Graft.withoutMemory(imposed)));
            Prediction observed = following.process();
            double[][] moments = new double[form == null ? 0 : form.products().size()][];
            Arrays.setAll(
                    moments,
                    t -> Objects.requireNonNull(observed.tracks().get(Tracks.DRIFT_MOMENTS + t))
                            .values());
            return with(own, new Prediction.Mismatch(imposed, observed.evolution(), moments), null);
        }
        if (!method.hasSaddles()) {
            return own;
        }

        return with(
                own,
                null,
                Unrolling.choose(
                        method,
                        own.responses(),
                        plan -> sketch(runner, plan, choices),
                        plan -> new StateEvolution(runner, plan, choices).process()));
    }

    private static Map<String, double[]> sketch(JobRunner runner, Plan plan, StateEvolution.Choices choices) {
        try {
            return new StateEvolution(
                            runner,
                            plan,
                            new StateEvolution.Choices(choices.seed(), COUNTING_PARTICLES, false, null, _ -> {}))
                    .sketch()
                    .tracks();
        } catch (StepFailure _) {
            return Map.of();
        }
    }

    private static Prediction with(
            Prediction own, Prediction.@Nullable Mismatch mismatch, Prediction.@Nullable Unrolled unrolled) {
        return new Prediction(
                own.particles(),
                own.tracks(),
                own.evolution(),
                own.responses(),
                unrolled == null ? own.couplingNoise() : unrolled.couplingNoise(),
                mismatch,
                unrolled,
                own.statistics());
    }
}

package dev.onsager.cli;

import dev.onsager.engine.Lipschitz;
import dev.onsager.engine.Options;
import dev.onsager.engine.Run;
import dev.onsager.engine.result.Storage;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How the method runs on real matrices. A prediction does not depend on these. */
final class TrialOptions {
    @Option(
            names = "--trials",
            paramLabel = "K",
            converter = Arguments.ToTrials.class,
            description = "Independent draws of all matrices and vectors. Default: 1.")
    @Nullable
    Long trials;

    @Option(
            names = "--matrix",
            paramLabel = "HOW",
            converter = Arguments.Storages.class,
            completionCandidates = Arguments.Storages.class,
            description = "How a random matrix is held: ${COMPLETION-CANDIDATES}. Default: auto.")
    @Nullable
    Storage storage;

    @Option(
            names = "--lipschitz",
            paramLabel = "LF,LG[,LM]",
            converter = Arguments.ToLipschitz.class,
            description = "Lipschitz constants, for the upper bounds of a coupled run.")
    @Nullable
    Lipschitz lipschitz;

    Options addTo(Options options) {
        return options.withTrials(trials == null ? options.trials() : trials.intValue())
                .withStorage(storage == null ? options.storage() : storage)
                .withLipschitz(lipschitz);
    }

    /** They are accepted all the same, so that one line of options serves predict, simulate and couple. */
    void tellOfUnused(Run run, Invocation invocation) {
        if (trials != null && run == Run.PREDICT) {
            invocation.tell("--trials has no effect on a prediction");
        }
        if (storage != null && run == Run.PREDICT) {
            invocation.tell("--matrix has no effect on a prediction");
        }
        if (lipschitz != null && run != Run.COUPLE) {
            invocation.tell("--lipschitz has no effect here; couple computes the bounds");
        }
    }
}

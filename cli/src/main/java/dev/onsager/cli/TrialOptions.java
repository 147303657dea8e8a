package dev.onsager.cli;

import dev.onsager.engine.Lipschitz;
import dev.onsager.engine.Options;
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
    long trials = Options.DEFAULT.trials();

    @Option(
            names = "--matrix",
            paramLabel = "HOW",
            converter = Arguments.Storages.class,
            completionCandidates = Arguments.Storages.class,
            description = "How a random matrix is held: ${COMPLETION-CANDIDATES}. Default: auto.")
    Storage storage = Options.DEFAULT.storage();

    @Option(
            names = "--lipschitz",
            paramLabel = "LF,LG[,LM]",
            converter = Arguments.ToLipschitz.class,
            description = "Lipschitz constants, for the upper bounds of a coupled run.")
    @Nullable
    Lipschitz lipschitz;

    Options addTo(Options options) {
        return options.withTrials((int) trials).withStorage(storage).withLipschitz(lipschitz);
    }
}

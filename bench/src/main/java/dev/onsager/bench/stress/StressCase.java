package dev.onsager.bench.stress;

import static dev.onsager.engine.Run.COUPLE;
import static dev.onsager.engine.Run.SIMULATE;

import dev.onsager.engine.result.Storage;
import java.util.Locale;

/** The cases, each of which runs in a JVM of its own. */
enum StressCase {
    KERNELS("fill, symv, gemv and QR on more than 2³¹ doubles"),
    FLAT_TAP("sk-tap's rms ‖X − Y‖ from n = 10³ to 10⁷"),
    FLAT_RECTANGULAR("ridge-descent's, from d = 10³ to 10⁶"),
    FLAT_NONSEPARABLE("smoothed-field's, from n = 10³ to 10⁶"),
    COUPLE_2E7("couple sk-tap, lazy, at n = 2·10⁷"),
    COUPLE_1E8("the same at n = 10⁸, without the arrays"),
    SIMULATE_5E7("simulate sk-tap, lazy, at n = 5·10⁷"),
    STORED_65537("couple sk-tap, stored, at n = 65,537"),
    STREAMED_200000("couple sk-tap, streamed, at n = 200,000"),
    THOUSAND_RUNS("resident memory and threads over a thousand runs"),
    SGD("400 steps of SGD against their prediction"),
    THRESHOLD_SPARSE("the Donoho–Tanner density, through ./onsager"),
    THRESHOLD_SENSING("Bayes-optimal AMP's ratio for compressed sensing, likewise"),
    THRESHOLD_PERCEPTRON("its ratio for the binary perceptron, likewise");

    final String summary;

    StressCase(String summary) {
        this.summary = summary;
    }

    void run(Scale scale, Findings findings) {
        LargeRun large = new LargeRun(scale, findings);
        FlatError flat = new FlatError(scale, findings);
        Thresholds thresholds = new Thresholds(findings);
        switch (this) {
            case KERNELS -> HugeKernels.run(scale, findings);
            case FLAT_TAP -> flat.tap();
            case FLAT_RECTANGULAR -> flat.program("ridge-descent", "d");
            case FLAT_NONSEPARABLE -> flat.program("smoothed-field", "n");
            case COUPLE_2E7 -> large.at(COUPLE, Storage.LAZY, 2e7);
            case COUPLE_1E8 -> large.withoutArrays(COUPLE, Storage.LAZY, 1e8);
            case SIMULATE_5E7 -> large.at(SIMULATE, Storage.LAZY, 5e7);
            case STORED_65537 -> large.at(COUPLE, Storage.STORED, 65_537);
            case STREAMED_200000 -> large.at(COUPLE, Storage.STREAMED, 200_000);
            case THOUSAND_RUNS -> LongRuns.thousand(scale, findings);
            case SGD -> LongRuns.sgd(scale, findings);
            case THRESHOLD_SPARSE -> thresholds.sparse();
            case THRESHOLD_SENSING -> thresholds.sensing();
            case THRESHOLD_PERCEPTRON -> thresholds.perceptron();
        }
        Resident.checkLimit(findings);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}

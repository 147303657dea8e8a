package dev.onsager.bench.stress;

import dev.onsager.bench.support.Json;
import dev.onsager.bench.support.Processes;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Phase transitions whose places are known from quadrature, found by a cold command in the limit of many steps. */
record Thresholds(Findings findings) {
    private static final double TOLERANCE = 0.002;

    /** Donoho and Tanner's nonzeros for each row. */
    void sparse() {
        find("donoho-tanner --set ratio=0.1 --over sparsity=0.05:0.95 --where mse<1e-10", 0.189429);
        find("donoho-tanner --set ratio=0.5 --over sparsity=0.05:0.95 --where mse<1e-10", 0.385690);
        find("donoho-tanner --set ratio=0.9 --over sparsity=0.05:0.95 --where mse<1e-10", 0.678169);
    }

    /** For a Gauss–Bernoulli signal. */
    void sensing() {
        find("bayes-sensing --set density=0.2 --over ratio=0.25:0.6 --where mse<1e-6", 0.35541);
        find("bayes-sensing --set density=0.5 --over ratio=0.55:0.9 --where mse<1e-6", 0.686);
    }

    void perceptron() {
        find("bayes-perceptron --over ratio=1.2:2 --where mse<1e-6", 1.4926);
    }

    private void find(String words, double known) {
        List<String> arguments = List.of(("threshold " + words + " --json").split(" "));
        findings.note("./onsager %s", String.join(" ", arguments));
        long start = System.nanoTime();
        JsonNode answer = Json.MAPPER.readTree(Processes.output(Processes.onsager(arguments)));
        findings.note(
                "stated error %.2g, in %.1f s", answer.required("error").asDouble(), (System.nanoTime() - start) / 1e9);
        findings.near("threshold", answer.required("threshold").asDouble(), known, TOLERANCE * known);
    }
}

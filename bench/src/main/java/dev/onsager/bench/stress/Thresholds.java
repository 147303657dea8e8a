package dev.onsager.bench.stress;

import dev.onsager.bench.support.Json;
import dev.onsager.bench.support.Processes;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Three phase transitions whose places are known from quadrature, found by the command line. */
record Thresholds(Scale scale, Findings findings) {
    private static final double TOLERANCE = 0.02;

    /** Donoho and Tanner's ρ = 0.38569 at ratio 0.5. */
    void sparse() {
        find("sparse-amp --set noise=0 --set level=0.877 --over density=0.05:0.3", 600, 0.19284);
    }

    /** For a Gauss–Bernoulli signal of density 0.2. */
    void sensing() {
        find("bayes-sensing --over ratio=0.3:0.6", 120, 0.35541);
    }

    void perceptron() {
        find("bayes-perceptron --over ratio=1.2:2", 50, 1.4926);
    }

    private void find(String words, int horizon, double known) {
        int steps = scale.count(horizon, 30);
        List<String> arguments = new ArrayList<>(List.of(("threshold " + words).split(" ")));
        arguments.addAll(List.of("--set", "T=" + steps, "--where", "mse<1e-6", "--json"));
        arguments.addAll(
                List.of("--threads", Integer.toString(Runtime.getRuntime().availableProcessors())));
        findings.note("./onsager %s", String.join(" ", arguments));
        JsonNode answer = Json.MAPPER.readTree(Processes.output(Processes.onsager(arguments)));
        double found = answer.required("threshold").asDouble();
        findings.note("stated error %.2g", answer.required("error").asDouble());
        if (steps == horizon) {
            findings.near("threshold", found, known, TOLERANCE * known);
        } else {
            findings.note(
                    "threshold %.5g, not judged: %d steps bias it, and %s needs %d", found, steps, known, horizon);
        }
    }
}

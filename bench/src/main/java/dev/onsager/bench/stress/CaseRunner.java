package dev.onsager.bench.stress;

import dev.onsager.bench.support.Json;

/** The JVM of one stress case. Its exit status tells whether the case passed. */
public final class CaseRunner {
    private CaseRunner() {}

    public static void main(String[] args) {
        Findings findings = new Findings();
        StressCase.valueOf(args[0]).run(Json.MAPPER.readValue(args[1], Scale.class), findings);
        System.exit(findings.passed() ? 0 : 1);
    }
}

package dev.onsager.bench.endtoend;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.onsager.bench.support.Json;
import dev.onsager.bench.support.Processes;
import dev.onsager.bench.support.Project;
import dev.onsager.engine.Run;
import dev.onsager.engine.result.Storage;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** The NumPy baseline, in a Python process that stays warm. */
final class Baseline implements AutoCloseable {
    /** Trials cost the same after any prediction, so theirs is a small one. */
    private static final long PARTICLES_FOR_TRIALS = 1 << 12;

    /** The program uses a form of the language that the baseline lacks, or is too large for it. */
    static final class Unsupported extends RuntimeException {
        Unsupported(String reason) {
            super(reason);
        }
    }

    private final Process process;
    private final PrintWriter requests;

    Baseline(String python, int threads) throws IOException {
        process = script(python, threads, "serve_baseline.py", List.of()).start();
        requests = new PrintWriter(process.outputWriter(UTF_8), true);
    }

    /** The versions in use. Fails if NumPy or SciPy is missing. */
    static String description(String python) {
        String code = "import numpy, scipy; print('NumPy', numpy.__version__, 'and SciPy', scipy.__version__)";
        return Processes.output(Processes.of(List.of(python, "-c", code))).strip() + ", in " + python;
    }

    static ProcessBuilder script(String python, int threads, String file, List<String> arguments) {
        List<String> command = new ArrayList<>(
                List.of(python, Project.ROOT.resolve("bench").resolve(file).toString()));
        command.addAll(arguments);
        ProcessBuilder builder = Processes.of(command);
        builder.environment().put("OPENBLAS_NUM_THREADS", Integer.toString(threads));
        builder.environment().put("OMP_NUM_THREADS", Integer.toString(threads));
        // Idle threads stop spinning after 2^24 cycles, some milliseconds, and leave the cores to the other side.
        builder.environment().put("OPENBLAS_THREAD_TIMEOUT", "24");
        return builder;
    }

    /** It has no streamed matrix. */
    static Storage storageLike(Storage ours) {
        return ours == Storage.LAZY ? Storage.LAZY : Storage.STORED;
    }

    /** The seconds for the prediction, or for one trial. */
    double seconds(Workload workload, Storage storage, long particles) {
        boolean predicts = workload.run() == Run.PREDICT;
        int trials = workload.options().trials();
        requests.println(Json.MAPPER.writeValueAsString(Map.of(
                "command",
                Workload.word(workload.run()),
                "name",
                workload.name(),
                "source",
                workload.source(),
                "overrides",
                workload.parameters(),
                "matrix",
                Workload.word(storageLike(storage)),
                "seed",
                workload.options().seed(),
                "trials",
                trials,
                "particles",
                predicts ? particles : PARTICLES_FOR_TRIALS)));
        try {
            String line = process.inputReader(UTF_8).readLine();
            if (line == null) {
                throw new IllegalStateException("the baseline has stopped");
            }
            JsonNode answer = Json.MAPPER.readTree(line);
            if (answer.has("error")) {
                throw new Unsupported(answer.path("error").asString());
            }
            return predicts
                    ? answer.path("predict").asDouble()
                    : answer.path("trials").asDouble() / trials;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        requests.close();
        process.onExit().join();
    }
}

package dev.onsager.script;

import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.onsager.engine.Onsager;
import dev.onsager.engine.Options;
import dev.onsager.engine.program.InvalidProgramException;
import dev.onsager.engine.program.Program;
import dev.onsager.engine.result.Result;
import java.nio.file.Path;
import java.util.Map;

/** Short ways to build and run programs in tests. */
final class Programs {
    private Programs() {}

    static Program build(String text) {
        return Program.of(Script.parse(text, Path.of("")));
    }

    static Program example(String name, Map<String, Double> parameters) {
        return Program.of(Examples.load(name), parameters);
    }

    /** The plain number that a program leaves in r, read back as the default of a parameter. */
    static double plain(String text) {
        return build(text + "\nanswer = param(r)\n").parameters().get("answer");
    }

    static InvalidProgramException mistake(String text) {
        return catchThrowableOfType(InvalidProgramException.class, () -> build(text));
    }

    static Result predict(Program program) {
        try (Onsager onsager = Onsager.open()) {
            return onsager.predict(program, Options.DEFAULT);
        }
    }

    static double[] predicted(Result result, String track) {
        return result.track(track).predicted().values();
    }

    /** With few particles, for tests that do not look at the prediction's precision. */
    static Result simulate(Program program) {
        try (Onsager onsager = Onsager.open()) {
            return onsager.simulate(program, Options.DEFAULT.withParticles(1 << 14));
        }
    }

    /** One of the programs in the test resources. */
    static Program hard(String name, Map<String, Double> parameters) {
        return Program.of(Script.read(Path.of("src/test/resources/hard", name + ".ons")), parameters);
    }
}

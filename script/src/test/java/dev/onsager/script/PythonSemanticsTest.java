package dev.onsager.script;

import static dev.onsager.script.Programs.plain;
import static org.assertj.core.api.Assertions.assertThat;

import dev.onsager.engine.program.Program;
import dev.onsager.kernels.Entrywise;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.EnumSource;

class PythonSemanticsTest {
    /** The expected values are what CPython 3 gives for the same text. */
    @ParameterizedTest
    @CsvFileSource(resources = "/python-values.txt", delimiterString = "=>", quoteCharacter = '`')
    void plainNumbersAgreeWithPython(String program, double expected) {
        assertThat(plain(program.replace("⏎", "\n"))).isEqualTo(expected);
    }

    @ParameterizedTest
    @EnumSource
    void everyEntrywiseFunctionHasItsName(Entrywise function) {
        double[] arguments = new double[function.arity()];
        Arrays.fill(arguments, 0.75);
        String call = function.name().toLowerCase(Locale.ROOT) + "("
                + String.join(", ", Collections.nCopies(function.arity(), "0.75")) + ")";
        assertThat(plain("r = " + call)).isEqualTo(function.at(arguments));
    }

    @Test
    void parametersTakeTheirVariablesNamesAndTheirOverrides() {
        Script script = Script.parse("n, β = param(1e3), param(0.5)\nT = param(default=n * β)", Path.of(""));
        assertThat(Program.of(script, Map.of("β", 2.0)).parameters())
                .containsExactly(Map.entry("n", 1000.0), Map.entry("β", 2.0), Map.entry("T", 2000.0));
    }

    @Test
    void lengthsArePlainNumbers() {
        assertThat(plain(
                        "X = gaussian(30, 7)\nn, d = X.T.shape\nr = len(X @ ones(n)) * 100 + len(zeros(d)) - len(X.T)"))
                .isEqualTo(3023);
    }

    @Test
    void longSumsAndLongChoicesAreNotNesting() {
        assertThat(plain("r = 0" + " + 1".repeat(50_000))).isEqualTo(50_000);
        assertThat(plain("if 0: r = 1\n" + "elif 0: r = 1\n".repeat(5_000) + "else: r = 2"))
                .isEqualTo(2);
    }
}

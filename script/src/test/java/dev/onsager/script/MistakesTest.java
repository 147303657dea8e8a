package dev.onsager.script;

import static dev.onsager.script.Programs.mistake;
import static org.assertj.core.api.Assertions.assertThat;

import dev.onsager.engine.program.InvalidProgramException;
import dev.onsager.engine.program.Origin;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.MethodSource;

class MistakesTest {
    /** Half of the smallest default of a 64-bit JVM. */
    private static final int SMALL_STACK = 512 << 10;

    @ParameterizedTest
    @CsvFileSource(resources = "/mistakes.txt", delimiterString = "=>", quoteCharacter = '`')
    void aMistakeHasItsPlaceAndAHint(String program, int line, int column, String hint) {
        InvalidProgramException mistake = mistake(program.replace("⏎", "\n"));
        assertThat(mistake).hasMessageContaining(hint);
        assertThat(mistake.origin()).isEqualTo(new Origin(line, column, 0));
    }

    @Test
    void aProgramOfCommentsIsEmpty() {
        assertThat(mistake("# nothing\n\n")).hasMessageContaining("empty");
    }

    @ParameterizedTest(name = "{index}: {1}")
    @MethodSource
    void pastALimitIsRefusedEvenOnASmallStack(String program, String message) throws Exception {
        FutureTask<InvalidProgramException> attempt = new FutureTask<>(() -> mistake(program));
        Thread.ofPlatform().stackSize(SMALL_STACK).start(attempt);
        assertThat(attempt.get()).hasMessageContaining(message);
    }

    static Stream<Arguments> pastALimitIsRefusedEvenOnASmallStack() {
        String blocks =
                IntStream.range(0, 200).mapToObj(i -> " ".repeat(i) + "if 1:\n").collect(Collectors.joining());
        return Stream.of(
                Arguments.of("#" + "é".repeat(Limits.TEXT_BYTES / 2), "1048576 bytes"),
                Arguments.of("x = " + "(".repeat(100_000) + "1" + ")".repeat(100_000), "nest 50 deep"),
                Arguments.of("x = " + "[".repeat(100_000) + "]".repeat(100_000), "nest 50 deep"),
                Arguments.of("x = " + "-".repeat(100_000) + "1", "nest 50 deep"),
                Arguments.of("x = " + "not ".repeat(100_000) + "1", "nest 50 deep"),
                Arguments.of("x = " + "1**".repeat(100_000) + "1", "nest 50 deep"),
                Arguments.of("x = " + "lambda: ".repeat(100_000) + "1", "nest 50 deep"),
                Arguments.of("x = " + "1 if 0 else ".repeat(50_000) + "1", "nest 50 deep"),
                Arguments.of(blocks, "nest 50 deep"),
                Arguments.of("x = goe(2)" + ".T".repeat(100_000), "nest 500 deep"),
                Arguments.of("x = abs" + "()".repeat(100_000), "nest 500 deep"),
                Arguments.of(
                        "def f(): return " + "abs(".repeat(40) + "f()" + ")".repeat(40) + "\nf()", "nest 500 deep"),
                Arguments.of("def f(): return f()\nf()", "nest 64 deep"),
                Arguments.of("def f(x): return derivative(f, x)\nf(ones(2))", "nest 64 deep"),
                Arguments.of("xs = [0]\nfor t in range(99): xs += xs", "1000000 entries"),
                Arguments.of("xs = [0] * 1e15", "1000000 entries"),
                Arguments.of("s = 'a'\nfor t in range(99): s += s", "4096 characters"),
                Arguments.of("for t in range(1e12): pass", "10000000 numbers"),
                Arguments.of("for t in range(1e6):\n for s in range(1e6): pass", "10000000 steps"),
                Arguments.of("for t in range(1e6): xs = [0, 0] * 1e5", "10000000 steps"),
                Arguments.of("A = goe(2)\nfor t in range(99): A = A + A", "1000 terms"),
                Arguments.of("A = goe(2)\nx = ones(2)\nfor t in range(1e6): x = A @ x", "100000 matrix products"));
    }
}

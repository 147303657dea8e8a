package dev.onsager.bench.kernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.onsager.bench.kernels.Contestant.Kind;
import dev.onsager.bench.support.Json;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class HarnessTest {
    @Test
    void sizesAreReadAsTheyAreTyped() {
        assertThat(Shape.parse("1e5x16")).isEqualTo(new Shape(100_000, 16)).hasToString("100000x16");
        assertThat(Shape.parse("65")).isEqualTo(new Shape(65, 65)).hasToString("65");
        for (String bad : List.of("", "0", "2.5", "3x", "1e10", "2x3x4")) {
            assertThatIllegalArgumentException().isThrownBy(() -> Shape.parse(bad));
        }
    }

    @Test
    void everyCaseAcceptsItsOwnSizesAndHasAnOddOne() {
        for (Case kernel : Case.values()) {
            assertThat(kernel.shapes(false)).allMatch(kernel::accepts);
            assertThat(kernel.shapes(true)).anyMatch(shape -> shape.rows() % 2 == 1 || shape.columns() % 2 == 1);
        }
    }

    @Test
    void aSizeGoesOnlyToTheCasesThatCanTakeIt() {
        assertThat(tasks("--case=symv,qr", "--size=50,900x7"))
                .containsExactly("symv 50", "qr 900x7 cond-1", "qr 900x7 cond-100", "qr 900x7 cond-1e10");
        assertThat(tasks("--size=9", "--variant=graded")).containsExactly("pinv 9 graded");
        assertThatIllegalArgumentException().isThrownBy(() -> tasks("--case=cholesky", "--size=9x3"));
    }

    @Test
    void eachRoundGivesEveryoneOneTurnAndHasAnotherLeader() {
        assertThat(IntStream.range(0, 9).map(turn -> Rounds.whoseTurn(turn, 3)))
                .containsExactly(0, 1, 2, 1, 2, 0, 2, 0, 1);
    }

    @Test
    void finalistsAreTheBestOfEachKind() {
        List<Heat> heats = List.of(
                heat(Kind.OURS, 2),
                heat(Kind.OURS, 1),
                heat(Kind.NATIVE, 7),
                heat(Kind.NATIVE, 5),
                heat(Kind.NATIVE, 3),
                heat(Kind.JVM, 40),
                heat(Kind.JVM, 30),
                heat(Kind.PROBE, 0.5));
        assertThat(Heat.finalists(heats, 4)).extracting(Heat::seconds).containsExactly(1.0, 3.0, 5.0, 30.0, 0.5);
        assertThat(Heat.finalists(heats, 1)).extracting(Heat::seconds).containsExactly(1.0, 3.0, 30.0, 0.5);
    }

    @Test
    void aResultWithNanAgreesWithNothing() {
        assertThat(Problem.difference(new double[] {4, 1}, new double[] {4, 2})).isEqualTo(0.25);
        assertThat(Problem.difference(new double[] {4, 1}, new double[] {Double.NaN, 1}))
                .isNaN();
    }

    @Test
    void rowsHaveTheDocumentedKeys() {
        Row row = symv(1.1, 0.9, 1e-3);
        String json = Json.MAPPER.writeValueAsString(row);
        assertThat(Json.MAPPER.readTree(json).propertyNames())
                .contains("case", "size", "threads", "seconds", "peer", "peer_seconds");
        assertThat(Json.MAPPER.readValue(json, Row.class)).isEqualTo(row);
    }

    @Test
    void symvBeyondTheCacheMustAlsoReachTheBandwidth() {
        assertThat(symv(1.1, 0.7, 1e-3).meetsTarget()).isTrue();
        assertThat(symv(1.1, 0.7, 0.1).meetsTarget()).isFalse();
        assertThat(symv(1.1, 0.9, 0.1).meetsTarget()).isTrue();
        assertThat(symv(0.9, 0.9, 0.1).meetsTarget()).isFalse();
    }

    private static Row symv(double ratio, double share, double seconds) {
        return new Row(
                "symv",
                "100",
                "",
                1,
                seconds,
                "L",
                "a peer",
                ratio * seconds,
                ratio,
                1,
                null,
                null,
                "read",
                share,
                4e10,
                0,
                Map.of());
    }

    private static Heat heat(Kind kind, double seconds) {
        return new Heat(new Contestant(kind, "", "", Contestant.NOTHING, _ -> {}, (_, _) -> 0), seconds);
    }

    private static List<String> tasks(String... arguments) {
        KernelsCommand command = new KernelsCommand();
        new CommandLine(command).setCaseInsensitiveEnumValuesAllowed(true).parseArgs(arguments);
        return command.tasks().stream().map(Job.Task::toString).toList();
    }
}

package dev.onsager.bench.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.onsager.bench.support.Project;
import dev.onsager.engine.Run;
import dev.onsager.engine.result.Storage;
import dev.onsager.script.Examples;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SuiteTest {
    @Test
    void everyWorkloadNamesAProgramAndParametersThatExist() {
        Stream<Workload> rows = Stream.of(Suite.headline(), Suite.range(false), Suite.programs(true), Suite.cold(true))
                .flatMap(List::stream)
                .map(Suite.Entry::workload);
        Stream<Workload> scaled = Suite.scaling(false).stream().map(Scaling::large);
        assertThat(Stream.concat(rows, scaled))
                .allSatisfy(workload ->
                        assertThat(workload.program().parameters()).containsAllEntriesOf(workload.parameters()));
    }

    @Test
    void quickModeCoversEveryProgram() {
        assertThat(Project.untunedPrograms()).hasSize(5).doesNotContainAnyElementsOf(Examples.names());
        assertThat(Suite.programs(true))
                .extracting(entry -> entry.workload().name())
                .containsAll(Examples.names())
                .containsAll(Project.untunedPrograms());
    }

    @Test
    void theBaselineIsAskedOnlyForWhatItCanDo() {
        assertThat(Workload.of(Run.COUPLE, "sk-tap").hasBaseline()).isTrue();
        assertThat(Workload.of(Run.SIMULATE, "am-phase").hasBaseline()).isTrue();
        assertThat(Workload.of(Run.PREDICT, "am-phase").hasBaseline()).isFalse();
        assertThat(Workload.of(Run.SIMULATE, "mest-huber-enet").hasBaseline()).isFalse();
        assertThat(Workload.of(Run.COUPLE, "smoothed-field").hasBaseline()).isFalse();
    }

    @Test
    void aWorkloadBecomesItsCommandLineAndIsFoundByWholeWords() {
        Workload workload = Workload.of(Run.COUPLE, "sk-tap")
                .size(2e4)
                .matrix(Storage.STORED)
                .trials(3);
        assertThat(String.join(" ", workload.arguments("p.ons")))
                .isEqualTo("couple p.ons --set n=20000 --matrix stored --trials 3");
        assertThat(EndToEndCommand.matches(workload.toString(), List.of("ista", "stored sk-tap")))
                .isTrue();
        assertThat(EndToEndCommand.matches(workload.toString(), List.of("predict sk-tap", "n=2000")))
                .isFalse();
    }

    @Test
    void onlyAWarmUpRoundIsDropped() {
        int[] calls = {0};
        DoubleSupplier counter = () -> ++calls[0];
        assertThat(new Alternation(0, true).run(List.of(counter, counter))).isDeepEqualTo(new double[][] {{3}, {4}});
        assertThat(new Alternation(0, false).run(List.of(counter, counter))).isDeepEqualTo(new double[][] {{5}, {6}});
    }
}

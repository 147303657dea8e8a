package dev.onsager.study;

import static dev.onsager.study.Studies.LINEAR;
import static dev.onsager.study.Studies.LOCAL;
import static dev.onsager.study.Studies.MEMORY;
import static dev.onsager.study.Studies.OPTIONS;
import static dev.onsager.study.Studies.family;
import static dev.onsager.study.Studies.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.onsager.engine.InsufficientMemoryException;
import dev.onsager.engine.Onsager;
import dev.onsager.engine.Options;
import dev.onsager.engine.Run;
import dev.onsager.engine.program.Functions;
import dev.onsager.engine.program.InvalidProgramException;
import dev.onsager.engine.program.Model;
import dev.onsager.engine.result.Result;
import dev.onsager.engine.result.Storage;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SweepTest {
    @TempDir
    Path folder;

    @Test
    void eachPointHasTheBitsOfASingleRun() {
        Sweep sweep = Studies.linear(OPTIONS);
        SweepResult result = sweep.runIn(folder, Studies.watched(_ -> {}));
        assertThat(result.points()).hasSize(4);
        try (Onsager engine = Onsager.open(2, MEMORY)) {
            for (SweepResult.Point point : result.points()) {
                Result single = engine.couple(sweep.family().at(point.parameters()), OPTIONS);
                assertThat(point.result())
                        .usingRecursiveComparison()
                        .withComparatorForType(Double::compare, Double.class)
                        .ignoringFields("seconds", "prediction.evolution")
                        .isEqualTo(single);
            }
        }
    }

    @Test
    void theTableIsTidy() throws IOException {
        SweepResult result = Studies.linear(OPTIONS).runIn(folder, LOCAL);
        assertThat(table(folder))
                .startsWith("n,gain,track,step,predicted,predicted_se,at_floor,simulated,simulated_se,coupling_");
        List<CSVRecord> rows = rows();
        assertThat(rows).hasSize(4 * 2 * 3).allMatch(CSVRecord::isConsistent);
        Result last = result.points().getLast().result();

        CSVRecord scalar = rows.get(20);
        assertThat(scalar.toList()).startsWith("50", "2", "norm", "3");
        assertThat(Double.parseDouble(scalar.get("predicted"))).isCloseTo(64, withinPercentage(1e-6));
        assertThat(Double.parseDouble(scalar.get("simulated")))
                .isEqualTo(last.track("norm").simulated()[2]);
        assertThat(scalar.get("coupling_error")).isEmpty();

        CSVRecord vector = rows.get(22);
        assertThat(vector.toList()).startsWith("50", "2", "x", "2", "").endsWith("ok", "");
        assertThat(Double.parseDouble(vector.get("coupling_error")))
                .isEqualTo(last.coupling().get("x").error()[1]);
        assertThat(Double.parseDouble(vector.get("coupling_total")))
                .isEqualTo(last.coupling().get("x").total());
    }

    @Test
    void aJavaModelIsSweptAndItsNamesStayApartFromColumnsAndFormulas() throws IOException {
        Model model = p -> p.track("=mean", Functions.mean(p.ones(8).times(p.param("step", 1))));
        new Sweep(Family.of("constant 1", model), List.of(Axis.of("step", 0.25)), Run.PREDICT, OPTIONS)
                .runIn(folder, LOCAL);
        assertThat(table(folder)).startsWith("""
                param.step,track,step,predicted,predicted_se,at_floor,status,failure
                0.25,'=mean,1,0.25,""");
    }

    @Test
    void eachPredictionAndTrialIsComputedOnceWhateverTheSlots() throws IOException {
        List<String> done = new ArrayList<>();
        Sweep sweep = Studies.linear(OPTIONS);
        sweep.runIn(folder.resolve("parallel"), Studies.intercepted(5, (task, site) -> {
            synchronized (done) {
                for (int i = 0; i < task.count; i++) {
                    done.add(task.point + "/" + (task.first + i));
                }
            }
            return site.run(task);
        }));
        sweep.runIn(folder.resolve("serial"), LOCAL);
        assertThat(done).doesNotHaveDuplicates().hasSize(4 * (1 + 5));
        assertThat(table(folder.resolve("parallel"))).isEqualTo(table(folder.resolve("serial")));
    }

    @Test
    void quickTrialsShareAFileAndSlowOnesDoNot() {
        Ledger ledger = new Ledger(0, 10_000);
        ledger.add(new Unit(0, Unit.PREDICTION, Unit.PREDICTION, false));
        ledger.add(new Unit(0, 9000, 9999, false));
        List<Ledger.Span> spans = new ArrayList<>();
        for (double secondsEach : new double[] {60, 1, 1e-6, 1e-6, 1e-6}) {
            ledger.took(1, secondsEach);
            assertThat(ledger.hasMore()).isTrue();
            spans.add(ledger.take());
        }
        assertThat(spans).extracting(Ledger.Span::count).containsExactly(1, 4, 4096, 4096, 803);
        assertThat(ledger.hasMore()).isFalse();
    }

    @Test
    void aPointWhosePredictionDivergesIsRecordedAndTheRestGoOn() throws IOException {
        Sweep sweep = new Sweep(family(LINEAR), List.of(Axis.of("gain", 1e100, 1)), Run.SIMULATE, OPTIONS);
        SweepResult result = sweep.runIn(folder, LOCAL);
        assertThat(result.points().getFirst().result()).isNull();
        assertThat(result.points().getFirst().failure()).startsWith("prediction: step 2");
        assertThat(result.points().getLast().result().trials()).isEqualTo(5);
        assertThat(rows()).extracting(row -> row.get("status")).containsExactly("diverged", "ok", "ok", "ok");
        assertThat(sweep.runIn(folder, Studies.NOWHERE).points().getFirst())
                .isEqualTo(result.points().getFirst());
    }

    @Test
    void theFirstTrialToDivergeIsRecordedHoweverTrialsAreGrouped() {
        // The mean of 4 normals is below -0.6 with probability 0.115, so 200 trials all miss it with probability 2e-11.
        Family family = family("""
                shift = param(0.6)
                track("log", log(shift + mean(normal(4))))
                """);
        Options options = OPTIONS.withTrials(200);
        Sweep sweep = new Sweep(family, List.of(Axis.of("shift", 0.6)), Run.SIMULATE, options);
        String failure =
                sweep.runIn(folder.resolve("serial"), LOCAL).points().getFirst().failure();
        assertThat(failure).matches("trial \\d+: .*line 2.*");
        assertThat(sweep.runIn(folder.resolve("parallel"), Studies.intercepted(30, (task, site) -> site.run(task)))
                        .points()
                        .getFirst()
                        .failure())
                .isEqualTo(failure);
        int first = Integer.parseInt(failure.substring("trial ".length(), failure.indexOf(':')));
        try (Onsager engine = Onsager.open(1, MEMORY)) {
            var program = family.at(Map.of());
            assertThat(engine.simulate(program, options.withTrials(first)).trials())
                    .isEqualTo(first);
            assertThatThrownBy(() -> engine.simulate(program, options.withTrials(first + 1)))
                    .isInstanceOf(ArithmeticException.class);
        }
    }

    @Test
    void everyPointIsCheckedBeforeAnythingIsWritten() {
        Path out = folder.resolve("out");
        Options stored = OPTIONS.withStorage(Storage.STORED);
        assertThatThrownBy(() -> new Sweep(family(LINEAR), List.of(Axis.of("n", 30, 1e6)), Run.SIMULATE, stored)
                        .runIn(out, LOCAL))
                .isInstanceOf(InsufficientMemoryException.class)
                .hasMessageStartingWith("at n=1000000: ");
        assertThatThrownBy(() -> new Sweep(family(LINEAR), List.of(Axis.of("n", 30, 30.5)), Run.SIMULATE, stored)
                        .runIn(out, LOCAL))
                .isInstanceOf(InvalidProgramException.class)
                .hasMessageStartingWith("at n=30.5: ");
        assertThat(out).doesNotExist();
    }

    @Test
    void aParameterCannotBeBothSetAndSwept() {
        assertThatThrownBy(() -> new Sweep(
                        family(LINEAR).with(Map.of("n", 9.0)), List.of(Axis.of("n", 30)), Run.PREDICT, OPTIONS))
                .hasMessageContaining("n is both set and varied");
    }

    @Test
    void progressRisesToOne() {
        List<Double> heard = new ArrayList<>();
        Studies.linear(OPTIONS.withProgress((_, fraction) -> heard.add(fraction)))
                .runIn(folder, LOCAL);
        assertThat(heard).hasSizeGreaterThanOrEqualTo(8).isSorted().endsWith(1.0);
    }

    private List<CSVRecord> rows() throws IOException {
        return CSVFormat.RFC4180
                .builder()
                .setHeader()
                .get()
                .parse(new StringReader(table(folder)))
                .getRecords();
    }
}

package dev.onsager.study;

import static org.assertj.core.api.Assertions.assertThat;

import dev.onsager.engine.result.Evolution;
import dev.onsager.engine.result.PredictedStatistic;
import dev.onsager.engine.result.PredictedTrack;
import dev.onsager.engine.result.Prediction;
import dev.onsager.engine.result.Trial;
import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;

class FormatTest {
    @Test
    void outcomesKeepEveryBitAndTheOrderOfTracks() {
        double[] values = DoubleStream.concat(
                        DoubleStream.of(
                                0.0, -0.0, Double.MIN_VALUE, Double.MAX_VALUE, Double.NEGATIVE_INFINITY, Double.NaN),
                        new Random(1).longs(5000).mapToDouble(Double::longBitsToDouble))
                .toArray();
        Map<String, double[]> scalars = new LinkedHashMap<>();
        List.of("z", "θ \"quoted\"", "a").forEach(name -> scalars.put(name, values));
        Map<String, Evolution> evolution =
                Map.of("X.T", new Evolution(new double[][] {values, {}}, new double[][] {{}, values}));
        Prediction prediction = new Prediction(
                1L << 34,
                Map.of(
                        "q",
                        new PredictedTrack(
                                values,
                                values,
                                values,
                                new boolean[] {true, false},
                                new PredictedTrack.Withheld(3, 4, "why"))),
                evolution,
                List.of(new Prediction.Response(0.1, -0.0, 1e-310, 3)),
                Math.PI,
                new Prediction.Mismatch(evolution, evolution, null),
                null,
                Map.of("correlation C", new PredictedStatistic(values, values, null)));
        Outcome saved = new Outcome(prediction, List.of(new Trial(7, scalars, Map.of(), values, null, scalars)), "why");

        Outcome read = Outcome.decode(saved.encode());

        assertThat(read)
                .usingRecursiveComparison()
                .withComparatorForType(Double::compare, Double.class)
                .isEqualTo(saved);
        assertThat(bits(read.trials().getFirst().boundTerms())).isEqualTo(bits(values));
        assertThat(read.trials().getFirst().scalars().keySet()).containsExactlyElementsOf(scalars.keySet());
    }

    @Test
    void textStaysTextAndNumbersStayNumbers() throws IOException {
        StringBuilder out = new StringBuilder();
        try (Csv csv = new Csv(out)) {
            csv.row("=1+1", "+a", "-a", "@a", " =a", "'a", "a=b", "θ");
            csv.row("a,\"b\"", -1, -0.25, 1e-7, null, "end");
        }
        assertThat(out.toString()).isEqualTo("""
                '=1+1,'+a,'-a,'@a,' =a,''a,a=b,θ
                "a,""b\"\"\",-1,-0.25,1.0E-7,,end
                """);
    }

    private static long[] bits(double[] values) {
        return Arrays.stream(values).mapToLong(Double::doubleToLongBits).toArray();
    }
}

package dev.onsager.engine.graph;

import static org.assertj.core.api.Assertions.assertThat;

import dev.onsager.kernels.Entrywise;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RangeTest {
    private static final double[] ENDS = {
        Double.NEGATIVE_INFINITY, -40, -2, -0.5, -0.0, 0, 0.3, 1, 3, 50, Double.POSITIVE_INFINITY
    };

    @ParameterizedTest
    @EnumSource
    void holdsEveryValueOfTheFunction(Entrywise function) {
        SplittableRandom random = new SplittableRandom(1);
        Graph graph = new Graph((_, problem) -> new IllegalArgumentException(problem));
        Node node = graph.apply(
                function,
                Stream.generate(() -> graph.draw(Law.NORMAL, 0, 1))
                        .limit(function.arity())
                        .toArray(Node[]::new));
        for (int attempt = 0; attempt < 2000; attempt++) {
            Map<Node, Range> ranges = new HashMap<>();
            node.inputs()
                    .forEach(input -> ranges.put(
                            input,
                            Range.of(ENDS[random.nextInt(ENDS.length - 1)], ENDS[random.nextInt(1, ENDS.length)])));
            double[] point = node.inputs().stream()
                    .mapToDouble(input -> Math.clamp(
                            random.nextGaussian(0, 5),
                            ranges.get(input).low(),
                            ranges.get(input).high()))
                    .toArray();
            double value = function.at(point), rounding = 1e-12 * Math.abs(value);
            Range range = Range.of(node, ranges::get);
            if (Double.isFinite(value)) {
                assertThat(new Range(range.low() - rounding, range.high() + rounding).contains(value))
                        .as("%s at %s", range, Arrays.toString(point))
                        .isTrue();
            }
        }
    }
}

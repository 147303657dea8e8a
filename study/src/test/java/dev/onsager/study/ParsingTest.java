package dev.onsager.study;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParsingTest {
    @Test
    void readsListsAsTyped() {
        assertThat(Axis.parse(" n = 1e3, 10_000,-.5")).isEqualTo(Axis.of("n", 1000, 10_000, -0.5));
    }

    @Test
    void evenGridsHoldTheNumbersOneWouldType() {
        assertThat(Axis.parse("snr=1:2:11").values())
                .containsExactly(1.0, 1.1, 1.2, 1.3, 1.4, 1.5, 1.6, 1.7, 1.8, 1.9, 2.0);
        assertThat(Axis.parse("h=0.3:-0.1:5").values()).containsExactly(0.3, 0.2, 0.1, 0.0, -0.1);
    }

    @Test
    void geometricGridsHoldTheNumbersOneWouldType() {
        assertThat(Axis.parse("n=1e3:1e6:4:log").values()).containsExactly(1e3, 1e4, 1e5, 1e6);
        assertThat(Axis.parse("n=100:1600:5:log").values()).containsExactly(100.0, 200.0, 400.0, 800.0, 1600.0);
        assertThat(Axis.parse("h=-1:-0.01:3:log").values()).containsExactly(-1.0, -0.1, -0.01);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            n=0:1:3:log    | same sign
            n=1:2:3:ln     | neither a list
            n              | neither a list
            =1             | neither a list
            n=1:2          | neither a list
            n=             | is not a number
            n=1,,2         | is not a number
            n=NaN          | is not a number
            n=1d           | is not a number
            n=1e999        | too large
            n=1,000        | write a thousand as
            n=1,2,1.0      | the value 1 twice
            n=1:1:3        | the value 1 twice
            n=1:2:0.1      | it is not a step
            n=1:2:1        | 2 or more
            n=1:2:1e18     | between 1 and 100000
            """)
    void refusesABadAxis(String text, String message) {
        assertThatIllegalArgumentException().isThrownBy(() -> Axis.parse(text)).withMessageContaining(message);
    }

    @Test
    void theLastAxisChangesFastest() {
        Grid grid = new Grid(List.of(Axis.of("a", 1, 2), Axis.of("b", 10, 20, 30)));
        assertThat(grid.size()).isEqualTo(6);
        assertThat(grid.parameters(1)).containsExactly(Map.entry("a", 1.0), Map.entry("b", 20.0));
        assertThat(grid.parameters(3)).containsExactly(Map.entry("a", 2.0), Map.entry("b", 10.0));
    }

    @Test
    void refusesABadGrid() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new Grid(List.of(Axis.parse("a=0:1:1000"), Axis.parse("b=0:1:101"))))
                .withMessageContaining("more than 100000 points");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new Grid(List.of(Axis.of("a", 1), Axis.of("a", 2))))
                .withMessageContaining("swept twice");
    }

    @Test
    void readsIntervalsAndConditions() {
        assertThat(Interval.parse("density=0.1:0.3")).isEqualTo(new Interval("density", 0.1, 0.3));
        assertThat(Condition.parse("mse<1e-6")).isEqualTo(new Condition("mse", true, 1e-6));
        assertThat(Condition.parse(" P(x<0) > -1 ")).isEqualTo(new Condition("P(x<0)", false, -1));
    }

    @Test
    void refusesBadIntervalsAndConditions() {
        for (String text : List.of("a=2:1", "a=1:1", "a=1:2:3", "a=1,2", "1:2")) {
            assertThatIllegalArgumentException().as(text).isThrownBy(() -> Interval.parse(text));
        }
        for (String text : List.of("mse", "mse=1", "mse<=1", "<1", "mse<small")) {
            assertThatIllegalArgumentException().as(text).isThrownBy(() -> Condition.parse(text));
        }
    }
}

package dev.onsager.script;

import static org.assertj.core.api.Assertions.assertThat;

import dev.onsager.engine.result.Result;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ComprehensionsTest {
    /** Expected values are CPython's. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            r = sum([i * j for i in range(4) for j in range(i) if j != 1])     | 6
            r = [[10 * i + j for j in range(3)] for i in range(2)][1][2]       | 12
            r = sum(a * b for a, b in zip([1, 2], [3, 4]))                     | 11
            r = len([i for i in range(9) if i % 2 if i > 2])                   | 3
            r = sum([1 if i else 5 for i in range(3)])                         | 7
            i = 7; xs = [i for i in range(3)]; r = i                           | 7
            x = [1, 2]; r = sum([x for x in x])                                | 3
            fs = [lambda: i for i in range(3)]; r = fs[0]()                    | 2
            r = max((i * (3 - i) for i in range(4)))                           | 2
            r = len([i for i in []])                                           | 0
            """)
    void theyMeanWhatTheyDoInPython(String text, double expected) {
        assertThat(Programs.plain(text)).isEqualTo(expected);
    }

    @Test
    void nestedListsGiveATrackForEachEntry() {
        Result result = Programs.predict(Programs.build("""
                xs = [k * ones(5) for k in [1, 2]]
                for t in range(2):
                    track("Q", [[t + mean(a * b) for b in xs] for a in xs])
                """));
        assertThat(result.tracks()).containsOnlyKeys("Q[0][0]", "Q[0][1]", "Q[1][0]", "Q[1][1]");
        assertThat(Programs.predicted(result, "Q[1][0]")).containsExactly(2, 3);
    }

    @Test
    void endlessOrEmptyListsAreRefused() {
        assertThat(Programs.mistake("xs = [1]\nxs.append(xs)\ntrack('Q', xs)")).hasMessageContaining("may nest 4 deep");
        assertThat(Programs.mistake("track('Q', [[1], []])")).hasMessageContaining("Q[1] is empty");
        assertThat(Programs.mistake("xs = [1]\nys = [xs.append(x) for x in xs]"))
                .hasMessageContaining("may have up to");
        assertThat(Programs.mistake("xs = [0 for i in range(1e6) for j in range(1e6) if 0]"))
                .hasMessageContaining("steps to interpret");
    }
}

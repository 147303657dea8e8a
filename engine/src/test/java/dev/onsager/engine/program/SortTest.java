package dev.onsager.engine.program;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SortTest {
    /** Several pieces' worth, with few distinct values or many. */
    @ParameterizedTest
    @ValueSource(ints = {1, 3, Integer.MAX_VALUE})
    void ordersAsTheJdkDoes(int distinct) {
        double[] entries = new SplittableRandom(1)
                .ints(900_001, 0, distinct)
                .asDoubleStream()
                .toArray();
        entries[5] = Double.NaN;
        entries[7] = -0.0;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment vector = arena.allocateFrom(ValueLayout.JAVA_DOUBLE, entries);
            Sort.inPlace(vector);
            Arrays.sort(entries);
            assertThat(Arrays.mismatch(vector.toArray(ValueLayout.JAVA_DOUBLE), entries))
                    .isEqualTo(-1);
        }
    }
}

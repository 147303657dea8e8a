package dev.onsager.bench.stress;

import static org.assertj.core.api.Assertions.assertThat;

import dev.onsager.engine.ArraySink.Array;
import dev.onsager.engine.ArraySink.Part;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class ChecksTest {
    @Test
    void readsKibibytesFromTheKernelsStatus() {
        assertThat(Resident.bytes("VmHWM:\t 20000000 kB\nVmRSS:\t      12 kB\n", "VmHWM"))
                .isEqualTo(20_480_000_000L);
    }

    @Test
    void nanFailsACheck() {
        Findings findings = new Findings();
        findings.near("x", Double.NaN, 0, 1);
        findings.near("y", 0, 0, 1);
        assertThat(findings.passed()).isFalse();
    }

    @Test
    void theCouplingsInvariantsCatchABasisThatIsNotOrthogonal() {
        assertThat(passes(1, -1, 1, -1)).isTrue();
        assertThat(passes(1, 1, 1, -1)).isFalse();
    }

    /** Q has a constant column and the given one; R is 2, then 3 and 1; F = QR. */
    private static boolean passes(double... second) {
        double[] ones = {1, 1, 1, 1};
        CouplingInvariants sink = new CouplingInvariants();
        give(sink, Part.Q, ones, second);
        give(sink, Part.Z, ones, second);
        give(sink, Part.R, new double[] {2, 0}, new double[] {3, 1});
        give(
                sink,
                Part.F,
                new double[] {2, 2, 2, 2},
                Arrays.stream(second).map(q -> 3 + q).toArray());
        Findings findings = new Findings();
        sink.report(findings, 2);
        return findings.passed();
    }

    private static void give(CouplingInvariants sink, Part part, double[]... columns) {
        for (int j = 0; j < columns.length; j++) {
            sink.accept(new Array("A", part, columns[j].length, columns.length), j, MemorySegment.ofArray(columns[j]));
        }
    }
}

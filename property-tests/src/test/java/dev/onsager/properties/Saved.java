package dev.onsager.properties;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.onsager.engine.ArraySink;
import dev.onsager.engine.Options;
import dev.onsager.engine.program.Model;
import dev.onsager.engine.program.Program;
import dev.onsager.kernels.Matrix;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import org.hipparchus.linear.MatrixUtils;
import org.hipparchus.linear.RealMatrix;

/** Keeps the arrays of a run's first trial. */
final class Saved implements ArraySink {
    private final Map<String, RealMatrix> arrays = new HashMap<>();

    /** Skips the prediction, which takes long for hundreds of products: a program on a caller's data has none. */
    static Saved simulating(Model model, Options options) {
        Saved saved = new Saved();
        Matrix one = Matrix.copyOf(Arena.ofAuto(), 1, 1, 1);
        Program program = Program.of(p -> {
            model.define(p);
            p.track("data", p.goe("own", one).times(p.vector(one.segment())));
        });
        assertThat(Runs.ENGINE.simulate(program, options.withArrays(saved)).storage())
                .isEqualTo(options.storage());
        return saved;
    }

    @Override
    public void accept(Array array, long column, MemorySegment entries) {
        arrays.computeIfAbsent(
                        array.name(), _ -> MatrixUtils.createRealMatrix((int) array.rows(), (int) array.columns()))
                .setColumn((int) column, entries.toArray(JAVA_DOUBLE));
    }

    RealMatrix get(String name) {
        assertThat(arrays.keySet()).contains(name);
        return arrays.get(name);
    }
}

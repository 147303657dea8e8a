package dev.onsager.script;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class NpyTest {
    private final Arena arena = Arena.ofAuto();

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "<f8, 000000000000f8bf, -1.5", ">f8, bff8000000000000, -1.5", "<f4, 0000c0bf, -1.5", ">f4, bfc00000, -1.5",
        "<f2, 00be, -1.5", "<i8, feffffffffffffff, -2", ">i8, 0000000100000000, 4294967296", "<i4, feffffff, -2",
        ">i2, fffe, -2", "|i1, fe, -2", "<u8, 0008000000000080, 9223372036854777856", "<u4, feffffff, 4294967294",
        "<u2, feff, 65534", "|u1, fe, 254", "|b1, 01, 1"
    })
    void readsEachTypeInEachVersion(String type, String bytes, double value) throws IOException {
        for (int version = 1; version <= 3; version++) {
            byte[] data = HexFormat.of().parseHex(bytes + "0".repeat(bytes.length()) + bytes);
            assertThat(vector(NpyFiles.of(version, "'" + type + "'", false, "(3,)", data)))
                    .containsExactly(value, 0, value);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"(20001,)", "(20001, 1)", "(1, 20001)", "(20001L,)"})
    void readsAVectorOfSeveralChunks(String shape) throws IOException {
        double[] entries = IntStream.range(0, 20_001).asDoubleStream().toArray();
        assertThat(vector(NpyFiles.doubles(false, shape, entries))).isEqualTo(entries);
    }

    @Test
    void readsEitherOrderWithoutMovingEntries() throws IOException {
        Npy.StoredMatrix byRows =
                Npy.readMatrix(save(NpyFiles.doubles(false, "(2, 3)", 11, 12, 13, 21, 22, 23)), arena);
        assertThat(byRows.transposed()).isTrue();
        assertThat(byRows.entries().get(2, 0)).isEqualTo(13);
        Npy.StoredMatrix byColumns =
                Npy.readMatrix(save(NpyFiles.doubles(true, "(2, 3)", 11, 21, 12, 22, 13, 23)), arena);
        assertThat(byColumns.transposed()).isFalse();
        assertThat(byColumns.entries().get(0, 2)).isEqualTo(13);
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource
    void refusesWithTheCause(byte[] file, String cause) {
        assertThatIOException()
                .isThrownBy(() -> Npy.readMatrix(save(file), arena))
                .withMessageContaining(cause);
    }

    static Stream<Arguments> refusesWithTheCause() {
        byte[] data = new byte[64];
        return Stream.of(
                Arguments.of("1.0,2.0\n".getBytes(UTF_8), "not a .npy file"),
                Arguments.of("PK\3\4 and more".getBytes(UTF_8), ".npz"),
                Arguments.of(NpyFiles.of(4, "'<f8'", false, "(2, 2)", data), "version 4"),
                Arguments.of(NpyFiles.of(1, "'|O'", false, "(2, 2)", data), "Python objects"),
                Arguments.of(NpyFiles.of(1, "'<c16'", false, "(2, 2)", data), "complex"),
                Arguments.of(NpyFiles.of(1, "'<U1'", false, "(2, 2)", data), "text"),
                Arguments.of(NpyFiles.of(1, "'<M8[ns]'", false, "(2, 2)", data), "dates"),
                Arguments.of(NpyFiles.of(1, "'<f16'", false, "(2, 2)", data), "type f16"),
                Arguments.of(NpyFiles.of(3, "[('a', '<f8')]", false, "(2, 2)", data), "named fields"),
                Arguments.of(NpyFiles.doubles(false, "(-2, 2)"), "damaged"),
                Arguments.of(NpyFiles.doubles(false, "(4294967296, 4294967296)"), "too large"),
                Arguments.of(NpyFiles.doubles(false, "(1000000, 1000000)", 1), "truncated"),
                Arguments.of(NpyFiles.doubles(false, "()", 1), "shape ()"),
                Arguments.of(NpyFiles.doubles(false, "(2,)", 1, 2), "shape (2,)"),
                Arguments.of(NpyFiles.doubles(false, "(1, 1, 2)", 1, 2), "shape (1, 1, 2)"),
                Arguments.of(NpyFiles.doubles(false, "(0, 3)"), "no entries"),
                Arguments.of(NpyFiles.doubles(false, "(2, 3)", 0, 0, Double.NaN, 0, 0, 0), "NaN at [0, 2]"),
                Arguments.of(
                        NpyFiles.doubles(true, "(2, 3)", 0, 0, Double.NEGATIVE_INFINITY, 0, 0, 0),
                        "-Infinity at [0, 1]"));
    }

    @Test
    void refusesAMatrixAsAVector() {
        assertThatIOException()
                .isThrownBy(() -> vector(NpyFiles.doubles(false, "(2, 2)", 1, 2, 3, 4)))
                .withMessageContaining("shape (2, 2)");
    }

    @Test
    void refusesAFileCutAnywhere() {
        byte[] whole = NpyFiles.doubles(false, "(2,)", 1, 2);
        for (int length = 0; length < whole.length; length++) {
            byte[] cut = Arrays.copyOf(whole, length);
            assertThatIOException().isThrownBy(() -> vector(cut)).withMessageContaining("truncated");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 3})
    void writesTheColumnsThatCame(int columns) throws IOException {
        int rows = 10_001;
        double[] entries = IntStream.range(0, rows * columns).asDoubleStream().toArray();
        MemorySegment all = arena.allocateFrom(JAVA_DOUBLE, entries);
        Path file = save(new byte[1 << 20]);
        try (Npy.Writer writer = Npy.writer(file, rows, 3)) {
            for (long column = 0; column < columns; column++) {
                writer.append(all.asSlice(column * rows * Double.BYTES, (long) rows * Double.BYTES)
                        .asReadOnly());
            }
            assertThatIllegalArgumentException().isThrownBy(() -> writer.append(arena.allocate(JAVA_DOUBLE, 2)));
        }
        assertThat(file).hasBinaryContent(NpyFiles.doubles(true, "(10001, " + columns + ")", entries));
    }

    private double[] vector(byte[] file) throws IOException {
        return Npy.readVector(save(file), arena).toArray(JAVA_DOUBLE);
    }

    private Path save(byte[] bytes) throws IOException {
        return Files.write(folder.resolve("a.npy"), bytes);
    }
}

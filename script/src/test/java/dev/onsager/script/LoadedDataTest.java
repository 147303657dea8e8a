package dev.onsager.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.onsager.engine.InsufficientMemoryException;
import dev.onsager.engine.program.InvalidProgramException;
import dev.onsager.engine.program.Program;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CancellationException;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The memory and the identity of a script's data. */
class LoadedDataTest {
    private static final String TEXT = """
            both = param(0)
            x = load('v.npy') + load('./v.npy')
            if both > 0:
                x = x + load('w.npy')
            if both > 1:
                x = x + load('absent.npy')
            track('r', sum(x))
            """;
    private static final Map<String, Double> BOTH = Map.of("both", 1.0);

    @TempDir
    Path folder;

    private Script script;

    @BeforeEach
    void saveArrays() throws IOException {
        save("v.npy", 1);
        Files.write(folder.resolve("w.npy"), NpyFiles.of(1, "'|i1'", false, "(3,)", new byte[] {1, 2, 3}));
        script = Script.parse(TEXT, folder);
    }

    @Test
    void eachFileCountsOnceAsDoublesFromWhenItIsReached() {
        assertThat(script.allDataBytes()).isEqualTo(48);
        assertThat(script.loadedBytes()).isZero();
        Program.of(script);
        assertThat(script.loadedBytes()).isEqualTo(24);
        Program.of(script, BOTH);
        assertThat(script.loadedBytes()).isEqualTo(48);
    }

    @Test
    void aFileThatWouldPassTheLimitIsRefused() {
        Script limited = script.withMemoryLimit(47).withData(folder::resolve);
        assertThatThrownBy(() -> Program.of(limited, BOTH))
                .isInstanceOf(InsufficientMemoryException.class)
                .hasMessageStartingWith("w.npy needs");
        assertThat(limited.loadedBytes()).isEqualTo(24);
        assertThat(sum(Program.of(script.withMemoryLimit(48), BOTH))).isEqualTo(12);
    }

    @Test
    void aFileThatFailsHalfwayTakesNoMemoryAndCanBeMended() throws IOException {
        save("v.npy", Double.NaN);
        assertThatThrownBy(() -> Program.of(script)).hasMessageContaining("NaN");
        assertThat(script.loadedBytes()).isZero();
        save("v.npy", 2);
        assertThat(sum(Program.of(script))).isEqualTo(12);
    }

    @Test
    void closingFreesTheMemory() {
        DataFiles data = new DataFiles(List.of("v.npy"), Map.of(), folder::resolve, OptionalLong.empty());
        MemorySegment vector = data.vector("v.npy", new Place(1, 1));
        data.close();
        assertThat(vector.scope().isAlive()).isFalse();

        Program.of(script);
        script.close();
        assertThat(script.loadedBytes()).isZero();
        assertThatThrownBy(() -> Program.of(script)).hasMessageContaining("closed");
    }

    @Test
    void theHashIsThatOfTheWholeFileAsItWasLoaded() throws Exception {
        Files.write(folder.resolve("v.npy"), new byte[100_000], StandardOpenOption.APPEND);
        Map<String, String> loaded = Map.of("v.npy", hash("v.npy"), "./v.npy", hash("v.npy"), "w.npy", hash("w.npy"));
        Program.of(script);
        save("v.npy", 2);
        assertThat(script.dataHashes()).isEqualTo(loaded);
        Files.delete(folder.resolve("v.npy"));
        assertThat(script.dataHashes()).isEqualTo(loaded);
        assertThat(sum(Program.of(script))).isEqualTo(6);
    }

    @Test
    void aFileThatChangesBetweenItsHashAndItsLoadingIsRefused() throws IOException {
        script.dataHashes();
        save("v.npy", 2);
        assertThatThrownBy(() -> Program.of(script))
                .isInstanceOf(InvalidProgramException.class)
                .hasMessageContainingAll("line 2", "v.npy", "has changed");
        assertThat(script.loadedBytes()).isZero();
    }

    @Test
    void copiesHaveTheLoadedBytesOrAreRefused() throws IOException {
        Program.of(script);
        Path copy = folder.resolve("copy");
        assertThat(script.copyLoadedData(() -> copy)).isEqualTo(Map.of("v.npy", copy, "./v.npy", copy));
        assertThat(copy).hasSameBinaryContentAs(folder.resolve("v.npy"));
        save("v.npy", 2);
        assertThatThrownBy(() -> script.copyLoadedData(() -> folder.resolve("second")))
                .hasMessageContainingAll("v.npy", "has changed");
    }

    @Test
    void anInterruptCancelsALoadThatIsWaitingForItsMemory() throws Exception {
        int entries = 1 << 26;
        try (RandomAccessFile file =
                new RandomAccessFile(folder.resolve("v.npy").toFile(), "rw")) {
            file.write(NpyFiles.of(1, "'|i1'", false, "(" + entries + ",)", new byte[0]));
            file.setLength(file.getFilePointer() + entries);
        }
        FutureTask<Boolean> load = new FutureTask<>(() -> {
            assertThatThrownBy(() -> Program.of(script)).isInstanceOf(CancellationException.class);
            return Thread.interrupted();
        });
        Thread loader = Thread.ofPlatform().start(load);
        while (loader.isAlive() && loader.getState() != Thread.State.WAITING) {
            Thread.onSpinWait();
        }
        loader.interrupt();
        assertThat(load.get()).isTrue();
        assertThat(script.loadedBytes()).isZero();
    }

    @Test
    void anInterruptCancelsReading() {
        Script interrupted = script.withData(name -> {
            Thread.currentThread().interrupt();
            return folder.resolve(name);
        });
        assertThatThrownBy(() -> Program.of(interrupted)).isInstanceOf(CancellationException.class);
        assertThat(Thread.interrupted()).isTrue();
    }

    private void save(String name, double entry) throws IOException {
        Files.write(folder.resolve(name), NpyFiles.doubles(false, "(3,)", entry, entry, entry));
    }

    private String hash(String name) throws Exception {
        return HexFormat.of()
                .formatHex(MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(folder.resolve(name))));
    }

    private static double sum(Program program) {
        return Programs.simulate(program).track("r").simulated()[0];
    }
}

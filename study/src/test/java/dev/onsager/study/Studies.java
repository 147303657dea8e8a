package dev.onsager.study;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.onsager.engine.Options;
import dev.onsager.engine.Run;
import dev.onsager.script.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Small studies, and ways to watch them. */
public final class Studies {
    static final long MEMORY = 1L << 28;
    static final Placement LOCAL = Placement.local(1, MEMORY);
    static final Placement NOWHERE = _ -> {
        throw new AssertionError("there should be no work to place");
    };
    static final Options OPTIONS = Options.DEFAULT.withTrials(5).withParticles(1024);

    /** Its prediction is norm = gain^(2t) at step t. */
    static final String LINEAR = """
            n = param(40)
            T = param(3)
            gain = param(1)
            A = goe(n)
            x = ones(n)
            for t in range(T):
                x = debiased(A, gain * x)
                track("x", x)
                track("norm", mean(x**2))
            """;

    private Studies() {}

    static Family family(String text) {
        return Family.of(Script.parse(text, Path.of("")));
    }

    static Sweep linear(Options options) {
        return new Sweep(family(LINEAR), List.of(Axis.of("n", 30, 50), Axis.of("gain", 0.5, 2)), Run.COUPLE, options);
    }

    /** The local placement, which shows each task to a watcher first. */
    static Placement watched(Consumer<Task> watcher) {
        return intercepted(1, (task, site) -> {
            watcher.accept(task);
            return site.run(task);
        });
    }

    static Placement intercepted(int slots, BiFunction<Task, Placement.Site, byte[]> run) {
        return intercepted(slots, MEMORY, run);
    }

    static Placement intercepted(int slots, long claimedBytes, BiFunction<Task, Placement.Site, byte[]> run) {
        return job -> new Placement.Site() {
            @Override
            public int threads() {
                return 1;
            }

            @Override
            public long memoryBytes() {
                return claimedBytes;
            }

            @Override
            public int slots() {
                return slots;
            }

            @Override
            public byte[] run(Task task) {
                // A new worker each time knows only what the task carries, like one on another machine.
                try (Placement.Site site = LOCAL.open(job)) {
                    return run.apply(task, site);
                }
            }

            @Override
            public void close() {}
        };
    }

    static String table(Path folder) throws IOException {
        return Files.readString(folder.resolve("sweep.csv"));
    }

    /** Replaces the first match of a pattern, which must be there. */
    static void edit(Path file, String pattern, String replacement) throws IOException {
        String text = Files.readString(file);
        String edited = text.replaceFirst(pattern, replacement);
        assertThat(edited).isNotEqualTo(text);
        Files.writeString(file, edited);
    }

    /** A refusal comes before any work, and changes nothing. */
    static void assertRefused(Sweep sweep, Path folder, String... message) throws IOException {
        Map<Path, String> before = contents(folder);
        assertThatThrownBy(() -> sweep.runIn(folder, NOWHERE))
                .isInstanceOf(StudyException.class)
                .hasMessageContainingAll(message);
        assertThat(contents(folder)).isEqualTo(before);
    }

    public static Map<Path, String> contents(Path folder) throws IOException {
        Map<Path, String> contents = new TreeMap<>();
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path path : paths.toList()) {
                contents.put(path, Files.isDirectory(path) ? "" : Files.readString(path));
            }
        }
        return contents;
    }
}

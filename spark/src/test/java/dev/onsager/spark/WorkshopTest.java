package dev.onsager.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.onsager.engine.Options;
import dev.onsager.engine.Run;
import dev.onsager.script.Npy;
import dev.onsager.script.Script;
import dev.onsager.study.Axis;
import dev.onsager.study.Family;
import dev.onsager.study.Job;
import dev.onsager.study.Placement;
import dev.onsager.study.Sweep;
import dev.onsager.study.Task;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An executor's side, with the sweep's own threads standing in for Spark's. */
class WorkshopTest {
    private static final Share SHARE = new Share(1, 1L << 26, 3);

    private final List<Job.Unpacked> copies = new CopyOnWriteArrayList<>();

    @TempDir
    Path folder;

    @Test
    void tasksShareOneCopyOfTheDataAndTheNextSweepFreesIt() throws IOException {
        try (Arena arena = Arena.ofConfined();
                Npy.Writer writer = Npy.writer(folder.resolve("v.npy"), 50, 1)) {
            writer.append(arena.allocate(400));
        }
        Script script = Script.parse("a = param(1)\ntrack('m', a * mean(load('v.npy')))\n", folder);
        Sweep sweep = new Sweep(
                Family.of(script), List.of(Axis.even("a", 1, 6, 6)), Run.PREDICT, Options.DEFAULT.withParticles(1024));

        sweep.runIn(folder.resolve("first"), job -> new Site("first", job.pack()));
        assertThat(copies).hasSize(1);

        sweep.runIn(folder.resolve("second"), job -> new Site("second", job.pack()));
        assertThat(copies).hasSize(2);
        assertThat(copies.getFirst().job().dataBytes()).isZero();
    }

    private final class Site implements Placement.Site {
        private final String sweep;
        private final Job.Packed job;

        Site(String sweep, Job.Packed job) {
            this.sweep = sweep;
            this.job = job;
        }

        @Override
        public int threads() {
            return SHARE.threads();
        }

        @Override
        public long memoryBytes() {
            return SHARE.memoryBytes();
        }

        @Override
        public int slots() {
            return 2 * SHARE.tasks();
        }

        @Override
        public byte[] run(Task task) {
            try {
                byte[] outcome = Workshop.OF_THIS_EXECUTOR.run(sweep, SHARE, this::unpack, task);
                assertThat(copies.getLast().job().dataBytes()).isEqualTo(400);
                return outcome;
            } catch (InterruptedException e) {
                throw new CancellationException();
            }
        }

        private Job.Unpacked unpack() {
            copies.add(job.unpack(folder::resolve));
            return copies.getLast();
        }

        @Override
        public void close() {}
    }
}

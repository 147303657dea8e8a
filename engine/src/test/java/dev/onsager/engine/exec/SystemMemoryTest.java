package dev.onsager.engine.exec;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SystemMemoryTest {
    @TempDir
    Path folder;

    /** The layout is that of the kernel's cgroup-v2 documentation, with the limit where SLURM puts it. */
    @Test
    void theLeastLimitOfAGroupAndItsParentsCounts() throws IOException {
        Path mount = folder.resolve("cgroup"), task = Files.createDirectories(mount.resolve("slurm/job_7/step_0/task"));
        Files.writeString(task.resolve("memory.max"), "max\n");
        Files.writeString(mount.resolve("slurm/job_7/memory.max"), "2147483648\n");
        Files.writeString(mount.resolve("slurm/memory.max"), "8589934592\n");
        Path membership =
                Files.writeString(folder.resolve("self"), "1:name=systemd:/other\n0::/slurm/job_7/step_0/task\n");
        assertThat(SystemMemory.groupLimit(membership, mount)).isEqualTo(1L << 31);
        assertThat(SystemMemory.groupLimit(folder.resolve("absent"), mount)).isEqualTo(Long.MAX_VALUE);
    }
}

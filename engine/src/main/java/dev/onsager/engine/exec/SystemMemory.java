package dev.onsager.engine.exec;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The memory that this process may use. */
public final class SystemMemory {
    private SystemMemory() {}

    public static long bytes() {
        long seenByJvm =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
        return Math.min(seenByJvm, groupLimit(Path.of("/proc/self/cgroup"), Path.of("/sys/fs/cgroup")));
    }

    /**
     * The least limit of the process's cgroup v2 and its parents. The JVM reads only the group's own, but SLURM and
     * systemd put the limit on a parent.
     *
     * @param membership holds a line such as {@code 0::/slurm/job_7/step_0}
     */
    static long groupLimit(Path membership, Path mount) {
        long limit = Long.MAX_VALUE;
        for (String line : lines(membership)) {
            Path group = line.startsWith("0::/")
                    ? mount.resolve(line.substring("0::/".length())).normalize()
                    : null;
            for (; group != null && group.startsWith(mount); group = group.getParent()) {
                for (String value : lines(group.resolve("memory.max"))) {
                    limit = value.equals("max") ? limit : Math.min(limit, Long.parseLong(value));
                }
            }
        }
        return limit;
    }

    /** Other systems lack these files, and so do groups without a memory controller. */
    private static List<String> lines(Path file) {
        try {
            return Files.readAllLines(file, StandardCharsets.ISO_8859_1);
        } catch (IOException _) {
            return List.of();
        }
    }
}

package dev.onsager.bench.support;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of both timed suites. */
public final class CommonOptions {
    @Option(names = "--quick", description = "Fewer rows and shorter timings.")
    public boolean quick;

    @Option(names = "--smoke", description = "Only check that the rows run and agree. The times mean nothing.")
    public boolean smoke;

    @Option(names = "--list", description = "Name the selected rows, and run nothing.")
    public boolean list;

    @Option(names = "--threads", split = ",", paramLabel = "K", description = "Thread counts. Default: 1,2.")
    public List<Integer> threads = List.of(1, 2);

    @Option(
            names = "--peers",
            paramLabel = "DIR",
            defaultValue = "${env:ONSAGER_PEERS}",
            description = "A conda prefix with MKL, BLIS, OpenBLAS or Python. "
                    + "Default: ONSAGER_PEERS, or what --setup made.")
    private @Nullable Path peers;

    /** The prefix to take peers from. Only the default one may be absent. */
    public Path prefix() {
        if (peers != null && !Files.isDirectory(peers.resolve("lib"))) {
            throw new IllegalArgumentException(peers + " is not a conda prefix: it has no lib folder");
        }
        return peers == null ? defaultPrefix() : peers.toAbsolutePath();
    }

    public static Path defaultPrefix() {
        return Project.output("peers");
    }
}

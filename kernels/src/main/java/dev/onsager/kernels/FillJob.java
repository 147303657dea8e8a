package dev.onsager.kernels;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.Function;

/** Writes a whole vector from a {@link Source}, a piece on each thread at a time. */
final class FillJob implements Workers.Task {
    static final Function<Workers, FillJob> OF_WORKERS = FillJob::new;

    /** Long enough to hide the hand-over between threads. */
    private static final int PIECE = 1 << 14;

    private static final Source NONE = (_, _, _, _) -> {};

    private final Workers workers;
    private final Scratch[] scratches;
    private final Strip[] targets;
    private Source source = NONE;
    private MemorySegment out = MemorySegment.NULL;

    private FillJob(Workers workers) {
        this.workers = workers;
        scratches = Scratch.forEachThread(workers);
        targets = new Strip[scratches.length];
        Arrays.setAll(targets, _ -> new Strip());
    }

    void run(Source entries, MemorySegment target) {
        source = entries;
        out = target;
        int pieces = Math.toIntExact(Math.ceilDiv(out.byteSize() / Double.BYTES, PIECE));
        workers.run(pieces, pieces > 1 && workers.canShare(out), this);
        source = NONE;
    }

    @Override
    public void run(int index, int worker) {
        long first = (long) index * PIECE;
        int count = (int) Math.min(PIECE, out.byteSize() / Double.BYTES - first);
        source.write(scratches[worker], first, targets[worker].at(out, first), count);
    }
}

package dev.onsager.study;

/** Runs one task at a time in this process; the engine spreads it over the threads. */
final class LocalSite implements Placement.Site {
    private final int threads;
    private final long memoryBytes;
    private final Worker worker;

    LocalSite(Job job, int threads, long memoryBytes) {
        this.threads = threads;
        this.memoryBytes = memoryBytes;
        this.worker = new Worker(job, threads, memoryBytes);
    }

    @Override
    public int threads() {
        return threads;
    }

    @Override
    public long memoryBytes() {
        return memoryBytes;
    }

    @Override
    public int slots() {
        return 1;
    }

    @Override
    public byte[] run(Task task) {
        return worker.run(task);
    }

    @Override
    public void close() {
        worker.close();
    }
}

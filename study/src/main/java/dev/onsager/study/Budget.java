package dev.onsager.study;

import dev.onsager.engine.InsufficientMemoryException;

/** Divides a limit on memory between a program's data and its runs. */
public final class Budget {
    private Budget() {}

    /**
     * {@return the memory that is left for runs}
     *
     * @param memoryBytes the limit
     * @param dataBytes what the data takes
     * @throws InsufficientMemoryException if nothing is left
     */
    public static long besideData(long memoryBytes, long dataBytes) {
        if (dataBytes > 0 && dataBytes >= memoryBytes) {
            throw new InsufficientMemoryException("the data files need " + Math.ceilDiv(dataBytes, 1 << 20)
                    + " MiB as doubles, which leaves nothing of the " + (memoryBytes >> 20) + " MiB available");
        }
        return memoryBytes - dataBytes;
    }
}

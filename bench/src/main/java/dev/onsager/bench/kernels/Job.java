package dev.onsager.bench.kernels;

import java.util.List;

/**
 * What one JVM is asked to time.
 *
 * @param peers the libraries that take part, in lower case; all if empty
 * @param prefix a conda prefix, which need not exist
 * @param openblas the folder of the default OpenBLAS
 */
record Job(List<Task> tasks, List<Integer> threads, List<String> peers, Effort effort, String prefix, String openblas) {
    /** One problem, which gives a row for each thread count. */
    record Task(Case kernel, Shape shape, String variant) {
        @Override
        public String toString() {
            return (kernel + " " + shape + " " + variant).strip();
        }
    }
}

package dev.onsager.spark;

import dev.onsager.study.StudyException;

/** Turns what Spark throws, whose messages hold whole stack traces, into a sentence. */
final class Failures {
    private Failures() {}

    static StudyException explain(String what, Throwable thrown) {
        // A class that an executor cannot load may come back as text only.
        String all = thrown.getMessage() + " " + root(thrown);
        if (all.contains("UnsupportedClassVersionError")) {
            return new StudyException(
                    "Spark's executors run a Java older than 25. Install JDK 25 on the workers, and set JAVA_HOME in"
                            + " their conf/spark-env.sh, or spark.executorEnv.JAVA_HOME in conf/spark-defaults.conf",
                    thrown);
        }
        return new StudyException(
                "Spark could not run " + what + ": " + gist(thrown)
                        + " (finished work is kept, and the same command resumes)",
                thrown);
    }

    static String gist(Throwable thrown) {
        Throwable root = root(thrown);
        return root.getMessage() == null
                ? root.toString()
                : root.getMessage().lines().findFirst().orElse("");
    }

    private static Throwable root(Throwable thrown) {
        Throwable cause = thrown.getCause();
        return cause == null ? thrown : root(cause);
    }
}

package dev.onsager.study;

/** A sweep or a threshold search cannot go on. The message names the cause and what to do about it. */
public final class StudyException extends RuntimeException {
    /**
     * Reports a refusal.
     *
     * @param message the cause and the remedy
     */
    public StudyException(String message) {
        super(message);
    }

    /**
     * Reports a failure of the disk or the cluster.
     *
     * @param message the cause and the remedy
     * @param cause what was thrown
     */
    public StudyException(String message, Throwable cause) {
        super(message, cause);
    }
}

package dev.onsager.engine.program;

/** A program, its parameters or its data cannot be run as asked. The message names the cause and the place. */
public final class InvalidProgramException extends IllegalArgumentException {
    private final transient Origin origin;

    /**
     * Reports a mistake.
     *
     * @param origin where it is
     * @param problem what it is, and how to mend it
     */
    public InvalidProgramException(Origin origin, String problem) {
        super(origin.describe(problem));
        this.origin = origin;
    }

    /**
     * Reports a mistake that has no one place.
     *
     * @param problem what it is, and how to mend it
     */
    public InvalidProgramException(String problem) {
        this(Origin.UNKNOWN, problem);
    }

    /** {@return where the mistake is} */
    public Origin origin() {
        return origin;
    }
}

package dev.onsager.engine.plan;

/** The names of the series in a comparison process's own graph. A prefix keeps the user's apart from the others. */
public final class Tracks {
    /** Comes before the name of each of the program's vector series. */
    public static final String VECTOR = "vector ";

    /** The vectors by which the process's drift differs from the method's. */
    public static final String DRIFT = "drift";

    /** Comes before a step's number: that step's drift times each earlier operand, and then times itself. */
    public static final String DRIFT_MOMENTS = "moments ";

    /** The mean square difference between the two processes' expectations, given the draws. */
    public static final String OFFSET = "offset";

    private Tracks() {}
}

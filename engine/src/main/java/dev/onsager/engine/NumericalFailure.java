package dev.onsager.engine;

import dev.onsager.engine.program.Origin;
import dev.onsager.engine.result.Result;
import org.jspecify.annotations.Nullable;

/** A run met an overflow, a NaN, or a saddle update without a unique solution. The message names the step and line. */
public final class NumericalFailure extends ArithmeticException {
    private final transient Origin origin;
    private final transient @Nullable Result before;

    NumericalFailure(Origin origin, String problem, @Nullable Result before) {
        super(origin.describe(problem));
        this.origin = origin;
        this.before = before;
    }

    private NumericalFailure(String context, NumericalFailure cause) {
        super(context + cause.getMessage());
        origin = cause.origin;
        before = cause.before;
    }

    /**
     * {@return the same failure, with a message that says which of several runs it ended}
     *
     * @param context goes before the message
     */
    public NumericalFailure within(String context) {
        return new NumericalFailure(context, this);
    }

    /** {@return where it happened} */
    public Origin origin() {
        return origin;
    }

    /** {@return the result for the steps before it; null if only a part of a run was asked for} */
    public @Nullable Result before() {
        return before;
    }
}

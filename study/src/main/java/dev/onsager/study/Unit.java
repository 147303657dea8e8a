package dev.onsager.study;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A saved piece of work, as its file's name tells it.
 *
 * @param point the point's number in the grid
 * @param first the first trial, or {@link #PREDICTION}
 * @param last the last one
 * @param failed whether the last one diverged
 */
record Unit(int point, int first, int last, boolean failed) {
    /** A point's prediction counts as the trial before its first. */
    static final int PREDICTION = -1;

    private static final Pattern NAME = Pattern.compile(
            "(0|[1-9]\\d{0,8})\\.(?:prediction|trials\\.(0|[1-9]\\d{0,8})-(0|[1-9]\\d{0,8}))(\\.failed)?\\.json");

    static Unit of(Task task, Outcome outcome) {
        boolean failed = outcome.failure() != null;
        int count = task.isPrediction() ? 1 : outcome.trials().size() + (failed ? 1 : 0);
        return new Unit(task.point, task.first, task.first + count - 1, failed);
    }

    static Optional<Unit> parse(String fileName) {
        Matcher name = NAME.matcher(fileName);
        if (!name.matches()) {
            return Optional.empty();
        }
        boolean prediction = name.group(2) == null;
        return Optional.of(new Unit(
                Integer.parseInt(name.group(1)),
                prediction ? PREDICTION : Integer.parseInt(name.group(2)),
                prediction ? PREDICTION : Integer.parseInt(name.group(3)),
                name.group(4) != null));
    }

    String fileName() {
        return point + (first == PREDICTION ? ".prediction" : ".trials." + first + "-" + last)
                + (failed ? ".failed" : "") + ".json";
    }
}

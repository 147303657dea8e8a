package dev.onsager.engine.program;

import dev.onsager.engine.graph.Place;

/**
 * Where in a program an operation was written.
 *
 * @param line the line in the program's text, from 1; 0 for a program built in Java
 * @param column the column, from 1; 0 if unknown
 * @param step the pass of the outermost loop, from 1; 0 outside any loop
 */
public record Origin(int line, int column, int step) {
    /** No particular place. */
    public static final Origin UNKNOWN = new Origin(0, 0, 0);

    /**
     * Puts this place before a message.
     *
     * @param message what went wrong
     * @return for instance "step 3, line 9, column 5: message"
     */
    public String describe(String message) {
        return new Place(line, column, step).describe(message);
    }
}

package dev.onsager.engine.program;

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
        String place = (step > 0 ? ", step " + step : "")
                + (line > 0 ? ", line " + line : "")
                + (column > 0 ? ", column " + column : "");
        return place.isEmpty() ? message : place.substring(2) + ": " + message;
    }
}

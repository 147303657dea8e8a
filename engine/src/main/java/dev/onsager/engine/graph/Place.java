package dev.onsager.engine.graph;

/** Where an operation was written. Users see it as an {@code Origin}, which explains the numbers. */
public record Place(int line, int column, int step) {
    static final Place UNKNOWN = new Place(0, 0, 0);

    public String describe(String message) {
        String place = (step > 0 ? ", step " + step : "")
                + (line > 0 ? ", line " + line : "")
                + (column > 0 ? ", column " + column : "");
        return place.isEmpty() ? message : place.substring(2) + ": " + message;
    }
}

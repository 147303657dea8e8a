package dev.onsager.bench.kernels;

/** The size of a problem's matrix, written {@code 1000x16}, or {@code 1000} for a square or a vector's length. */
record Shape(int rows, int columns) {
    static Shape parse(String text) {
        String[] parts = text.split("x", 2);
        return new Shape(count(parts[0], text), count(parts[parts.length - 1], text));
    }

    private static int count(String part, String text) {
        double value = part.matches("\\d+(\\.\\d+)?(e\\d+)?") ? Double.parseDouble(part) : 0;
        if (value < 1 || value != (int) value) {
            throw new IllegalArgumentException(text + " is not a size such as 1000 or 1e5x16");
        }
        return (int) value;
    }

    long entries() {
        return (long) rows * columns;
    }

    boolean square() {
        return rows == columns;
    }

    @Override
    public String toString() {
        return square() ? Integer.toString(rows) : rows + "x" + columns;
    }
}

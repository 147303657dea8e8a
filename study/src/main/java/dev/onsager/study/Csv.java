package dev.onsager.study;

import java.io.Closeable;
import java.io.IOException;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import org.jspecify.annotations.Nullable;

/** Writes CSV whose numbers read back exactly and whose text a spreadsheet does not run as a formula. */
public final class Csv implements Closeable {
    private static final CSVFormat FORMAT =
            CSVFormat.RFC4180.builder().setRecordSeparator('\n').get();

    /** Text that starts with an apostrophe gets another, so that a reader can always drop the first. */
    private static final Pattern NEEDS_APOSTROPHE = Pattern.compile("['\\t\\r\\n]|(?U)\\s*[-=+@－＝＋＠]");

    private final CSVPrinter printer;

    /**
     * Starts a table.
     *
     * @param out takes the text, and is closed with this
     * @throws IOException if {@code out} does
     */
    public Csv(Appendable out) throws IOException {
        printer = new CSVPrinter(out, FORMAT);
    }

    /**
     * Writes a row. Text that starts like a formula gets an apostrophe in front.
     *
     * @param cells numbers, text, or null for an empty cell
     * @throws IOException if the output does
     */
    public void row(@Nullable Object... cells) throws IOException {
        for (Object cell : cells) {
            printer.print(
                    cell instanceof CharSequence text
                                    && NEEDS_APOSTROPHE.matcher(text).lookingAt()
                            ? "'" + text
                            : cell);
        }
        printer.println();
    }

    @Override
    public void close() throws IOException {
        printer.close(true);
    }
}

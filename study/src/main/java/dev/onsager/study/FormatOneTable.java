package dev.onsager.study;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVRecord;

/**
 * Compares the table of a finished format-1 folder with the one that its work gives now. Neither has a checksum, so
 * each is the only witness to a changed digit in the other.
 */
final class FormatOneTable {
    /** Saved numbers and their plain means, which every version gives alike. Each has its error in a column NAME_se. */
    private static final List<String> COLUMNS = List.of("predicted", "simulated", "coupling_error");

    /** How far a mean may move when its terms are added in another order, as a share of it and of its error. */
    private static final double ROUNDING_OF_VALUE = 1e-13;

    private static final double ROUNDING_OF_ERROR = 1e-9;

    private static final CSVFormat FORMAT = CSVFormat.RFC4180
            .builder()
            .setHeader()
            .setAllowMissingColumnNames(true)
            .get();

    private FormatOneTable() {}

    static void requireSameNumbers(Path earlier, Path current) throws IOException {
        long row = 1;
        try (Reader thenText = reader(earlier);
                Reader nowText = reader(current)) {
            Iterator<CSVRecord> then = FORMAT.parse(thenText).iterator();
            for (CSVRecord now : FORMAT.parse(nowText)) {
                row++;
                if (!then.hasNext() || !agree(then.next(), now)) {
                    throw mismatch(earlier, row);
                }
            }
        } catch (CSVException | UncheckedIOException | IllegalArgumentException e) {
            // The earlier table is no longer CSV, or has lost a column.
            throw mismatch(earlier, row);
        }
    }

    private static boolean agree(CSVRecord then, CSVRecord now) {
        return COLUMNS.stream()
                .filter(column -> now.isMapped(column) && !now.get(column).isEmpty())
                .allMatch(column -> {
                    double value = Double.parseDouble(now.get(column));
                    double earlier = Double.parseDouble(then.get(column));
                    String se = now.get(column + "_se");
                    double allowed = ROUNDING_OF_VALUE * Math.abs(value)
                            + (se.isEmpty() ? 0 : ROUNDING_OF_ERROR * Double.parseDouble(se));
                    return Double.compare(earlier, value) == 0 || Math.abs(earlier - value) <= allowed;
                });
    }

    private static Reader reader(Path table) throws IOException {
        return new InputStreamReader(Files.newInputStream(table), UTF_8);
    }

    private static StudyException mismatch(Path table, long row) {
        return new StudyException("row " + row + " of " + table + " is not what the saved work gives. If you edited"
                + " the table, move it. If not, a work file of that row's point has changed: delete that point's files"
                + " in sweep.work, and the same command computes them again");
    }
}

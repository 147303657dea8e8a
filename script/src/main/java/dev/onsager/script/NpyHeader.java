package dev.onsager.script;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The start of a .npy file, as numpy.lib.format lays it out: a magic string, a version, and a Python dictionary. */
record NpyHeader(NpyType type, ByteOrder order, boolean fortranOrder, List<Long> shape) {
    private static final String MAGIC = "\u0093NUMPY";

    /** Room for any two dimensions, and a multiple of 64, as the format asks. */
    private static final int WRITTEN_BYTES = 128;

    private static final int MAX_DICTIONARY_BYTES = 1 << 20;
    private static final Pattern DESCRIPTION =
            Pattern.compile("['\"]descr['\"]\\s*:\\s*(?:\\[|['\"]([<>|=]?)([\\w\\[\\]]{1,20})['\"])");
    private static final Pattern ORDER = Pattern.compile("['\"]fortran_order['\"]\\s*:\\s*(True|False)");
    private static final Pattern SHAPE = Pattern.compile("['\"]shape['\"]\\s*:\\s*\\(([\\d\\s,L]{0,999})\\)");
    private static final Pattern DIMENSION = Pattern.compile("\\d+");

    /** Leaves the input at the first entry, having checked that all entries are there. */
    static NpyHeader read(NpyInput in) throws IOException {
        String dictionary = dictionary(in);
        Matcher description = DESCRIPTION.matcher(dictionary);
        Matcher order = ORDER.matcher(dictionary);
        Matcher shape = SHAPE.matcher(dictionary);
        if (!description.find() || !order.find() || !shape.find()) {
            throw new IOException("its header is damaged");
        }
        if (description.group(2) == null) {
            throw new IOException("it holds records with named fields; save one field as an array of numbers");
        }
        NpyType type = NpyType.of(description.group(2));
        List<Long> dimensions = new ArrayList<>();
        long bytes = type.bytes();
        try {
            for (Matcher dimension = DIMENSION.matcher(shape.group(1)); dimension.find(); ) {
                dimensions.add(Long.parseLong(dimension.group()));
                bytes = Math.multiplyExact(bytes, dimensions.getLast());
            }
        } catch (NumberFormatException | ArithmeticException e) {
            throw new IOException("its header is damaged: the shape is too large for any file", e);
        }
        long present = in.remaining();
        if (present < bytes) {
            throw new IOException("it is truncated: shape " + tuple(dimensions) + " needs " + bytes
                    + " bytes of data, and it has " + present);
        }
        ByteOrder byteOrder = switch (description.group(1)) {
            case "<" -> ByteOrder.LITTLE_ENDIAN;
            case ">" -> ByteOrder.BIG_ENDIAN;
            default -> ByteOrder.nativeOrder();
        };
        return new NpyHeader(type, byteOrder, order.group(1).equals("True"), dimensions);
    }

    /** The header of a matrix of this machine's doubles, stored column after column. */
    static ByteBuffer forColumns(long rows, long columns) {
        char order = ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN) ? '<' : '>';
        String start = MAGIC + "\1\0" + (char) (WRITTEN_BYTES - MAGIC.length() - 4) + "\0{'descr': '" + order
                + "f8', 'fortran_order': True, 'shape': " + tuple(List.of(rows, columns)) + ", }";
        return ISO_8859_1.encode(start + " ".repeat(WRITTEN_BYTES - 1 - start.length()) + "\n");
    }

    long entries() {
        return shape.stream().reduce(1L, Math::multiplyExact);
    }

    /** Numbers as Python prints a tuple of them. */
    static String tuple(List<Long> numbers) {
        return numbers.toString().replace('[', '(').replace("]", numbers.size() == 1 ? ",)" : ")");
    }

    private static String dictionary(NpyInput in) throws IOException {
        String magic = ISO_8859_1
                .decode(next(in, (int) Math.min(in.remaining(), MAGIC.length())))
                .toString();
        if (!MAGIC.startsWith(magic)) {
            throw new IOException(
                    magic.startsWith("PK")
                            ? "it is an .npz or zip archive; write each array to its own file with numpy.save"
                            : "it is not a .npy file; write it with numpy.save");
        }
        int version = Byte.toUnsignedInt(next(in, 2).get());
        if (version < 1 || version > 3) {
            throw new IOException("it has version " + version + " of the .npy format, and 1 to 3 are known");
        }
        int length = version == 1 ? next(in, 2).getChar() : next(in, 4).getInt();
        if (length < 0 || length > MAX_DICTIONARY_BYTES) {
            throw new IOException("its header is damaged");
        }
        // Version 3 is UTF-8, but only in the names of fields, which are refused.
        return ISO_8859_1.decode(next(in, length)).toString();
    }

    private static ByteBuffer next(NpyInput in, int bytes) throws IOException {
        return in.fill(ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN));
    }
}

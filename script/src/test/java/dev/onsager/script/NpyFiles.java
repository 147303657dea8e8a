package dev.onsager.script;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The bytes of .npy files, after the description in numpy.lib.format. */
final class NpyFiles {
    private NpyFiles() {}

    static byte[] of(int version, String descr, boolean fortranOrder, String shape, byte[] data) {
        String dictionary = "{'descr': " + descr + ", 'fortran_order': " + (fortranOrder ? "True" : "False")
                + ", 'shape': " + shape + ", }";
        int prefix = version == 1 ? 10 : 12;
        String header = dictionary + " ".repeat(Math.floorMod(-(prefix + dictionary.length() + 1), 64)) + "\n";
        ByteBuffer file =
                ByteBuffer.allocate(prefix + header.length() + data.length).order(ByteOrder.LITTLE_ENDIAN);
        file.put((byte) 0x93)
                .put("NUMPY".getBytes(US_ASCII))
                .put((byte) version)
                .put((byte) 0);
        if (version == 1) {
            file.putShort((short) header.length());
        } else {
            file.putInt(header.length());
        }
        return file.put(header.getBytes(US_ASCII)).put(data).array();
    }

    static byte[] doubles(boolean fortranOrder, String shape, double... entries) {
        ByteBuffer data = ByteBuffer.allocate(entries.length * Double.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        data.asDoubleBuffer().put(entries);
        return of(1, "'<f8'", fortranOrder, shape, data.array());
    }
}

package dev.onsager.study;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Arrays;
import org.apache.commons.codec.binary.Hex;
import org.apache.commons.codec.digest.DigestUtils;
import tools.jackson.core.JacksonException;

/**
 * Finished work on the disk, such as a {@link Unit}: its outcome's JSON, with a checksum as the first key. That covers the study and the
 * file's name too, so the file is good nowhere else. It is taken from the bytes, so it stays valid when the records
 * gain fields.
 *
 * @param path where it is
 * @param json the outcome, without the checksum
 * @param isSealed false for a file of format 1, which has no checksum
 */
record WorkFile(Path path, byte[] json, boolean isSealed) {
    private static final String START = "{\"checksum\":\"";
    private static final String END = "\",";
    private static final int HEAD_BYTES = START.length() + 64 + END.length();

    /** A file that cannot be the work that its name says. */
    static final class Damaged extends RuntimeException {
        Damaged(Path file, String reason) {
            super(file + " is damaged: " + reason);
        }
    }

    static byte[] seal(byte[] json, Manifest study, String fileName) {
        MessageDigest digest = DigestUtils.getSha256Digest();
        DigestUtils.updateDigest(digest, study.fingerprint() + " " + fileName + " ");
        byte[] head = (START + Hex.encodeHexString(digest.digest(json)) + END).getBytes(US_ASCII);
        // The head brings the opening brace.
        return ByteBuffer.allocate(head.length + json.length - 1)
                .put(head)
                .put(json, 1, json.length - 1)
                .array();
    }

    static WorkFile open(Path path, Manifest study) throws IOException {
        byte[] bytes = Files.readAllBytes(path);
        if (bytes.length < HEAD_BYTES || !new String(bytes, 0, START.length(), US_ASCII).equals(START)) {
            if (!study.isFormatOne()) {
                throw new Damaged(path, "it does not start with a checksum");
            }
            return new WorkFile(path, bytes, false);
        }
        byte[] json = Arrays.copyOfRange(bytes, HEAD_BYTES - 1, bytes.length);
        json[0] = '{';
        if (!Arrays.equals(bytes, seal(json, study, path.getFileName().toString()))) {
            throw new Damaged(path, "it has been changed, or comes from another study, point or trial");
        }
        return new WorkFile(path, json, true);
    }

    Outcome outcome() {
        try {
            Outcome outcome = Outcome.decode(json);
            if (outcome != null) {
                return outcome;
            }
        } catch (JacksonException _) {
            // The same fault as a file that holds only the word null.
        }
        throw new Damaged(path, "it is not the JSON of a work file");
    }
}

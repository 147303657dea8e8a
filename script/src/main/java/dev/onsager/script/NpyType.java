package dev.onsager.script;

import java.io.IOException;
import java.nio.ByteBuffer;

/** NumPy's real number types, under the codes that a .npy header gives them: a kind, then a size in bytes. */
enum NpyType {
    F8,
    F4,
    F2,
    I8,
    I4,
    I2,
    I1,
    U8,
    U4,
    U2,
    U1,
    B1;

    static NpyType of(String code) throws IOException {
        for (NpyType type : values()) {
            if (Character.isLowerCase(code.charAt(0)) && type.name().equalsIgnoreCase(code)) {
                return type;
            }
        }
        String contents = switch (code.charAt(0)) {
            case 'O' -> "Python objects";
            case 'c' -> "complex numbers";
            case 'U', 'S' -> "text";
            case 'M', 'm' -> "dates or times";
            default -> "entries of type " + code;
        };
        throw new IOException("it holds " + contents + "; save real numbers, as with astype(float)");
    }

    int bytes() {
        return name().charAt(1) - '0';
    }

    double next(ByteBuffer in) {
        return switch (this) {
            case F8 -> in.getDouble();
            case F4 -> in.getFloat();
            case F2 -> Float.float16ToFloat(in.getShort());
            case I8 -> (double) in.getLong();
            case I4 -> in.getInt();
            case I2 -> in.getShort();
            case I1 -> in.get();
            case U8 -> unsigned(in.getLong());
            case U4 -> (double) Integer.toUnsignedLong(in.getInt());
            case U2 -> Short.toUnsignedInt(in.getShort());
            case U1 -> Byte.toUnsignedInt(in.get());
            case B1 -> in.get() == 0 ? 0 : 1;
        };
    }

    private static double unsigned(long bits) {
        return (double) (bits >>> 32) * 0x1p32 + (double) (bits & 0xFFFFFFFFL);
    }
}

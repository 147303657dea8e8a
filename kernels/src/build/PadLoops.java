import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.Instruction;
import java.lang.classfile.MethodTransform;
import java.lang.classfile.attribute.CodeAttribute;
import java.lang.classfile.instruction.BranchInstruction;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A step of the build that keeps C2 from inlining the vector loops, in any JVM and with no flag.
 *
 * <p>Inlined into a large caller, a loop can use up C2's budget halfway. Its remaining helpers then stay calls, its
 * vectors are boxed, and it runs thirty times slower. Whether that happens depends on the order of compilation. Only
 * the JDK's own methods can be marked as not to be inlined, but C2 never inlines one above a certain length. So each
 * method with a loop in the classes named {@code …Loops} gets that length, from instructions that do nothing and
 * compile to nothing.
 */
final class PadLoops {
    /** One more byte than HotSpot's FreqInlineSize. */
    private static final int LENGTH = 326;

    private PadLoops() {}

    /** Takes the folder of the kernels' class files. */
    public static void main(String[] args) throws IOException {
        MethodTransform padding = (method, element) -> {
            if (element instanceof CodeAttribute code && hasLoop(code)) {
                method.withCode(builder -> pad(code, builder));
            } else {
                method.with(element);
            }
        };
        try (var files = Files.newDirectoryStream(Path.of(args[0]), "*Loops.class")) {
            for (Path file : files) {
                ClassFile format = ClassFile.of();
                Files.write(
                        file, format.transformClass(format.parse(file), ClassTransform.transformingMethods(padding)));
            }
        }
    }

    private static boolean hasLoop(CodeAttribute code) {
        int at = 0;
        for (CodeElement element : code) {
            if (element instanceof BranchInstruction branch && code.labelToBci(branch.target()) < at) {
                return true;
            }
            at += element instanceof Instruction instruction ? instruction.sizeInBytes() : 0;
        }
        return false;
    }

    private static void pad(CodeAttribute code, CodeBuilder builder) {
        for (int length = code.codeLength(); length < LENGTH; length++) {
            builder.nop();
        }
        code.forEach(builder);
    }
}

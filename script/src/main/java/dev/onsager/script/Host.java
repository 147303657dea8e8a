package dev.onsager.script;

import dev.onsager.engine.program.InvalidProgramException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * What a program gets from the code that it is written in, such as a Python function's arguments.
 *
 * @param firstLine the line of the host's file on which the program starts, for messages
 * @param indent the columns that were removed from the start of each line
 * @param parameters names that are declared as parameters ahead of the text, with their defaults
 * @param vectors names that stand for data: finite doubles in memory that any thread may read while the script is in use
 * @param matrices the same for names that can be given to {@code goe} or {@code gaussian}
 */
public record Host(
        int firstLine,
        int indent,
        Map<String, Double> parameters,
        Map<String, MemorySegment> vectors,
        Map<String, Npy.StoredMatrix> matrices) {
    /** A program that stands alone. */
    public static final Host NONE = new Host(1, 0, Map.of(), Map.of(), Map.of());

    /** Checks the names and the defaults. */
    public Host {
        for (String name : Stream.of(parameters, vectors, matrices)
                .flatMap(names -> names.keySet().stream())
                .toList()) {
            if (!name.matches("[_\\p{javaUnicodeIdentifierStart}]\\p{javaUnicodeIdentifierPart}*")) {
                throw new InvalidProgramException("'" + name + "' is not a name that a program can use");
            }
        }
        parameters.forEach((name, value) -> {
            if (!Double.isFinite(value)) {
                throw new InvalidProgramException("parameter " + name + " must be a finite number, not " + value);
            }
        });
    }

    /** The lines that declare its names. They are part of the script's text, so a sweep's folder knows the defaults. */
    List<String> declarations() {
        List<String> lines = new ArrayList<>();
        parameters.forEach((name, value) -> lines.add(name + " = param(" + Numbers.text(value) + ")\n"));
        vectors.keySet().forEach(name -> lines.add(name + " = load(\"" + label(name) + "\")\n"));
        matrices.keySet().forEach(name -> lines.add(name + " = \"" + label(name) + "\"\n"));
        return lines;
    }

    /** Each array by the name that stands for its file. */
    Map<String, Object> arrays() {
        Map<String, Object> arrays = new HashMap<>();
        vectors.forEach((name, vector) -> arrays.put(label(name), vector));
        matrices.forEach((name, matrix) -> arrays.put(label(name), matrix));
        return arrays;
    }

    /** The declarations count as the line before the program, which for a function is its header. */
    UnaryOperator<Place> places() {
        int declared = declarations().size();
        return place -> place.line() <= declared
                ? new Place(Math.max(1, firstLine - 1), 1)
                : new Place(place.line() - declared + firstLine - 1, place.column() + indent);
    }

    private static String label(String name) {
        return "the array " + name;
    }
}

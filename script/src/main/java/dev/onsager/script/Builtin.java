package dev.onsager.script;

import dev.onsager.kernels.Entrywise;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The built-in functions other than those of {@link Entrywise}. Each is known to programs by its name in lower case,
 * and {@link Library} gives it its meaning.
 */
enum Builtin {
    PARAM("default"),
    GOE("n"),
    GAUSSIAN("n d", 1),
    HAAR("n m", 1),
    WIGNER("n entries"),
    IID("n d entries"),
    DIAG("v"),
    NORMAL("n"),
    UNIFORM("n"),
    RADEMACHER("n"),
    BERNOULLI("n p"),
    POISSON("n rate"),
    ZEROS("n"),
    ONES("n"),
    LOAD("file"),
    CLIP("x low high"),
    DERIVATIVE("function x"),
    MEAN("x"),
    SUM("x"),
    ROLL("x shift"),
    SORT("x"),
    OUTER("u v"),
    DEBIASED("matrix f measured", 1),
    ARGMIN("matrix loss penalty intercept", 2),
    TRACK("name value"),
    CORRELATION("name x"),
    DISTRIBUTION("name v"),
    LEN("x"),
    RANGE("start stop step", 2),
    ENUMERATE("items"),
    ZIP("a b"),
    MIN("a b", 1),
    MAX("a b", 1),
    INT("x"),
    STR("x");

    private static final Map<String, Object> BY_NAME = new HashMap<>(Map.of("pi", Math.PI));

    static {
        for (Entrywise function : Entrywise.values()) {
            BY_NAME.put(nameOf(function), function);
        }
        for (Builtin function : values()) {
            BY_NAME.put(nameOf(function), function);
        }
    }

    private final String parameters;
    private final int optional;

    Builtin(String parameters) {
        this(parameters, 0);
    }

    /** The last {@code optional} parameters default to None. */
    Builtin(String parameters, int optional) {
        this.parameters = parameters;
        this.optional = optional;
    }

    static @Nullable Object named(String name) {
        return BY_NAME.get(name);
    }

    static Set<String> names() {
        return Collections.unmodifiableSet(BY_NAME.keySet());
    }

    static String nameOf(Enum<?> function) {
        return function.name().toLowerCase(Locale.ROOT);
    }

    static boolean readsFiles(String name) {
        return named(name) instanceof Builtin function && (function == LOAD || function == GOE || function == GAUSSIAN);
    }

    static Signature signature(Entrywise function) {
        List<String> names = switch (function) {
            case SOFT -> List.of("x", "level");
            case WHERE -> List.of("condition", "x", "y");
            default -> List.of("x", "y", "z").subList(0, function.arity());
        };
        return new Signature(nameOf(function), names, List.of());
    }

    Signature signature() {
        return new Signature(
                nameOf(this), List.of(parameters.split(" ")), Collections.nCopies(optional, Values.None.NONE));
    }
}

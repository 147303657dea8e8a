package dev.onsager.script;

import java.util.Collection;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What to tell someone who wrote Python, NumPy or typeset mathematics that the language lacks. */
final class Hints {
    /** What decoding puts in place of bytes that are not UTF-8. */
    static final char UNDECODED = '\uFFFD';

    static final String SLICE =
            "slices are not supported; take one entry of a list at a time, or mask a vector with where";

    private Hints() {}

    static String forCharacter(int character) {
        String hint = switch (character) {
            case UNDECODED -> "the file is not UTF-8 text; save it with that encoding";
            case '“', '”', '„', '‘', '’', '«', '»', '`' -> "use straight quotes, as in \"name\"";
            case '‐', '‑', '‒', '–', '—' -> "this is a dash; write a minus as -";
            case '×', '·', '⋅', '∗' -> "write a product with *, or with @ for a matrix";
            case '÷' -> "write a quotient with /";
            case '≤', '≥', '≠' -> "write <=, >= or !=";
            case '²', '³' -> "write a power with **, as in x**2";
            case '√' -> "write sqrt(x)";
            default -> "delete it, or type the line again";
        };
        String name = Character.getName(character);
        return String.format(Locale.ROOT, "unexpected character U+%04X", character)
                + (name == null ? "" : " (" + name.toLowerCase(Locale.ROOT) + ")") + "; " + hint;
    }

    /** For a keyword or symbol in a place where the grammar has no use for it. */
    static @Nullable String forToken(Token token) {
        if (token.kind() == Token.Kind.INDENT) {
            return "this line is indented, but the one before it opens no block";
        }
        return switch (token.kind() == Token.Kind.STRING ? "" : token.text()) {
            case "^" -> "^ is not a power; write ** instead, as in x**2";
            case "&", "|", "~", "!" ->
                token.text()
                        + " is not supported; comparisons are 0 or 1, so use a * b for and, maximum(a, b) for or, and 1 - a for not";
            case "import", "from" ->
                "there is nothing to import: tanh, mean, normal and the rest are built in; delete this line";
            case "while" ->
                "while is not supported, since the number of steps is fixed in advance; use for t in range(T)";
            case "for" -> "a comprehension needs brackets of its own, as in [f(x) for x in xs]";
            case "global", "nonlocal" ->
                token.text() + " is not supported; return the new value, or append it to a list";
            case "{" -> "dictionaries and sets are not supported; use names or lists";
            case "in" -> "in belongs only in a for statement; compare with == instead";
            case "=" -> "= cannot assign here; to compare, write ==";
            case "class",
                    "try",
                    "except",
                    "finally",
                    "raise",
                    "assert",
                    "with",
                    "del",
                    "yield",
                    "async",
                    "await",
                    ":=",
                    "->",
                    "<<",
                    ">>" ->
                token.text()
                        + " is Python that this language does not support; it has assignment, for, if, def and calls";
            default -> null;
        };
    }

    static String forUnknownName(String name, Collection<String> known) {
        return "unknown name " + name
                + switch (name) {
                    case "np", "numpy", "math", "scipy", "special", "jnp", "torch" ->
                        "; functions need no prefix: write tanh(x), not " + name + ".tanh(x)";
                    case "print" -> "; report a value with track(\"name\", value)";
                    case "randn", "standard_normal", "rand", "random", "rng" -> "; draw with normal(n) or uniform(n)";
                    case "dot", "matmul", "inner" -> "; write a product with @";
                    case "norm" -> "; write sqrt(mean(x**2)) for the root mean square";
                    case "eye", "identity" -> "; write diag(ones(n)), or act on the vector, as in A @ x + c * x";
                    case "relu" -> "; write maximum(x, 0)";
                    case "expit" -> "; write sigmoid(x)";
                    case "atan", "atanh" -> "; write arc" + name.substring(1) + "(x)";
                    case "ln" -> "; write log(x)";
                    case "floor", "ceil" -> "; write x // 1 to round down, and -(-x // 1) to round up";
                    default -> Spelling.suggestion(name, known);
                };
    }

    static String forAttribute(String name, String owner) {
        return owner + " has no ." + name
                + switch (name) {
                    case "dot" -> "; write a product with @";
                    case "copy" -> "; vectors are values, so plain assignment is enough";
                    case "astype" -> "; everything is a float already, comparisons too";
                    case "size" -> "; write len(x)";
                    default ->
                        Builtin.named(name) != null
                                ? "; write " + name + "(x)"
                                : "; lists have .append, and matrices and vectors have .T and .shape";
                };
    }
}

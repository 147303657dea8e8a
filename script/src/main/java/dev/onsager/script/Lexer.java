package dev.onsager.script;

import dev.onsager.script.Token.Kind;
import java.text.Normalizer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Splits text into tokens by Python's rules, with indentation as tokens of its own. */
final class Lexer {
    private static final Set<String> KEYWORDS = Set.of(
            ("False None True and as assert async await break class continue def del elif else except finally for from "
                            + "global if import in is lambda nonlocal not or pass raise return try while with yield")
                    .split(" "));

    /** Longest first. Some are here only for the parser to explain why they are refused. */
    private static final String[] SYMBOLS =
            "**= //= ** // == != <= >= += -= *= /= %= @= -> := << >> + - * / % @ < > = ( ) [ ] { } , : ; . ^ & | ~ !"
                    .split(" ");

    private final String text;
    private final List<Token> tokens = new ArrayList<>();
    private final Deque<String> indents = new ArrayDeque<>(List.of(""));
    private final Deque<Token> brackets = new ArrayDeque<>();
    private int at;
    private int line = 1;
    private int column = 1;

    private final UnaryOperator<Place> inHost;

    private Lexer(String text, UnaryOperator<Place> inHost) {
        this.text = text;
        this.inHost = inHost;
    }

    /** The text's lines must end in line feeds alone. {@code inHost} gives the place that messages name for one in the text. */
    static List<Token> tokens(String text, UnaryOperator<Place> inHost) {
        Lexer lexer = new Lexer(text, inHost);
        while (lexer.at < text.length()) {
            lexer.logicalLine();
        }
        lexer.indentTo("");
        lexer.add(Kind.END, "", lexer.place());
        return lexer.tokens;
    }

    private void logicalLine() {
        String indent = skipBlanks();
        if (peek() != '\n') {
            indentTo(indent);
            while (at < text.length() && (peek() != '\n' || !brackets.isEmpty())) {
                token();
                skipBlanks();
            }
            if (!brackets.isEmpty()) {
                throw brackets.getLast()
                        .place()
                        .mistake("this " + brackets.getLast().describe() + " is never closed");
            }
            add(Kind.NEWLINE, "", place());
        }
        advance();
    }

    /** Skips a comment too. The no-break spaces of text copied from a page count as spaces. */
    private String skipBlanks() {
        StringBuilder blanks = new StringBuilder();
        while (peek() == '\t' || peek() == '\f' || Character.getType(peek()) == Character.SPACE_SEPARATOR) {
            blanks.append(advance() == '\t' ? '\t' : ' ');
        }
        if (peek() == '#') {
            while (peek() != '\n') {
                advance();
            }
        }
        return blanks.toString();
    }

    /** Indents are compared as text, so that no width has to be assumed for a tab. */
    private void indentTo(String indent) {
        String current = indents.getLast();
        if (indent.length() > current.length() && indent.startsWith(current)) {
            indents.addLast(indent);
            add(Kind.INDENT, "", place());
        } else if (!indents.contains(indent)) {
            throw place().mistake(
                            current.startsWith(indent)
                                    ? "this line's indentation matches no block above it"
                                    : "the indentation mixes tabs and spaces; use one or the other");
        }
        while (!indents.getLast().equals(indent)) {
            indents.removeLast();
            add(Kind.DEDENT, "", place());
        }
    }

    private void token() {
        Place start = place();
        int first = peek();
        if (first == '\n') {
            advance();
        } else if (first == '\\') {
            advance();
            skipBlanks();
            if (advance() != '\n') {
                throw start.mistake("a backslash continues a line, so it must come last on it");
            }
        } else if (isDigit(first) || (first == '.' && isDigit(peek(1)))) {
            add(Kind.NUMBER, number(start), start);
        } else if (first == '"' || first == '\'') {
            add(Kind.STRING, string(start), start);
        } else if (first == '_' || Character.isUnicodeIdentifierStart(first)) {
            String name = name();
            add(KEYWORDS.contains(name) ? Kind.KEYWORD : Kind.NAME, name, start);
        } else {
            add(Kind.SYMBOL, symbol(start), start);
            matchBrackets(tokens.getLast());
        }
    }

    private String number(Place start) {
        int from = at;
        skipDigits();
        if (peek() == '.') {
            advance();
            skipDigits();
        }
        boolean signed = peek(1) == '+' || peek(1) == '-' || peek(1) == '−';
        if ((peek() == 'e' || peek() == 'E') && isDigit(peek(signed ? 2 : 1))) {
            advance();
            advance();
            skipDigits();
        }
        if (isNamePart(peek())) {
            name();
            throw start.mistake(text.substring(from, at) + " is not a number; write a product with *, as in 2 * x");
        }
        String digits = text.substring(from, at).replace("_", "").replace('−', '-');
        if (Double.isInfinite(Double.parseDouble(digits))) {
            throw start.mistake("this number is too large; the largest is about 1.8e308");
        }
        return digits;
    }

    private void skipDigits() {
        while (isDigit(peek()) || (peek() == '_' && isDigit(peek(-1)) && isDigit(peek(1)))) {
            advance();
        }
    }

    private String name() {
        int from = at;
        boolean ascii = true;
        do {
            ascii &= advance() < 0x80;
        } while (isNamePart(peek()));
        String name = text.substring(from, at);
        // As in Python, so that the micro sign is mu, and an accent is the same typed either way.
        return ascii ? name : Normalizer.normalize(name, Normalizer.Form.NFKC);
    }

    private String string(Place start) {
        String mark = Character.toString(peek());
        String quote = text.startsWith(mark.repeat(3), at) ? mark.repeat(3) : mark;
        boolean mayHoldAnything = quote.length() == 3;
        skip(quote);
        StringBuilder value = new StringBuilder();
        while (!text.startsWith(quote, at)) {
            if (at >= text.length() || (peek() == '\n' && !mayHoldAnything)) {
                throw start.mistake("this string is never closed");
            }
            if (peek() == '\\' && "\\\"'".indexOf(peek(1)) >= 0) {
                advance();
            } else if (!mayHoldAnything && (peek() == '\\' || peek() == Hints.UNDECODED)) {
                throw place().mistake(
                                peek() == '\\'
                                        ? "a backslash in a string can only escape a quote or a backslash; write paths with /"
                                        : Hints.forCharacter(peek()));
            }
            value.appendCodePoint(advance());
        }
        skip(quote);
        return value.toString();
    }

    private String symbol(Place start) {
        if (peek() == '−') {
            advance();
            return peek() == '=' ? "-" + Character.toString(advance()) : "-";
        }
        for (String symbol : SYMBOLS) {
            if (text.startsWith(symbol, at)) {
                skip(symbol);
                return symbol;
            }
        }
        throw start.mistake(Hints.forCharacter(peek()));
    }

    private void matchBrackets(Token symbol) {
        int closes = ")]}".indexOf(symbol.text());
        if ("([{".contains(symbol.text())) {
            brackets.addLast(symbol);
        } else if (closes >= 0) {
            Token open = brackets.pollLast();
            if (open == null || "([{".indexOf(open.text()) != closes) {
                throw symbol.place()
                        .mistake(symbol.describe()
                                + (open == null
                                        ? " closes nothing"
                                        : " does not match the " + open.describe() + " on line "
                                                + open.place().line()));
            }
        }
    }

    private void add(Kind kind, String content, Place place) {
        tokens.add(new Token(kind, content, place));
    }

    private Place place() {
        return inHost.apply(new Place(line, column));
    }

    private int peek() {
        return peek(0);
    }

    /** The text is taken to go on with line feeds. */
    private int peek(int ahead) {
        return at + ahead < text.length() ? text.codePointAt(at + ahead) : '\n';
    }

    private int advance() {
        int character = peek();
        if (at < text.length()) {
            at += Character.charCount(character);
            line += character == '\n' ? 1 : 0;
            column = character == '\n' ? 1 : column + 1;
        }
        return character;
    }

    private void skip(String ascii) {
        at += ascii.length();
        column += ascii.length();
    }

    private static boolean isDigit(int character) {
        return character >= '0' && character <= '9';
    }

    private static boolean isNamePart(int character) {
        return Character.isUnicodeIdentifierPart(character)
                && !Character.isIdentifierIgnorable(character)
                && character != '·';
    }
}

package dev.onsager.script;

/** A word, a symbol or a piece of layout. The text of a string is its value, without the quotes. */
record Token(Kind kind, String text, Place place) {
    enum Kind {
        NAME,
        KEYWORD,
        NUMBER,
        STRING,
        SYMBOL,
        NEWLINE,
        INDENT,
        DEDENT,
        END
    }

    boolean is(String keywordOrSymbol) {
        return (kind == Kind.KEYWORD || kind == Kind.SYMBOL) && text.equals(keywordOrSymbol);
    }

    String describe() {
        return switch (kind) {
            case NAME, KEYWORD, NUMBER, SYMBOL -> "'" + text + "'";
            case STRING -> "a string";
            case NEWLINE -> "the end of the line";
            case INDENT -> "an indented line";
            case DEDENT -> "the end of the block";
            case END -> "the end of the program";
        };
    }
}

package dev.onsager.script;

import dev.onsager.engine.program.InvalidProgramException;
import dev.onsager.script.Token.Kind;
import java.util.List;

/** The parsers' position in a program, and how deeply they have nested there. */
final class Tokens {
    private final List<Token> tokens;
    private int at;
    private int nesting;

    Tokens(List<Token> tokens) {
        this.tokens = tokens;
    }

    Token peek() {
        return peek(0);
    }

    Token peek(int ahead) {
        return tokens.get(Math.min(at + ahead, tokens.size() - 1));
    }

    Token next() {
        Token token = peek();
        at++;
        return token;
    }

    boolean accept(String keywordOrSymbol) {
        return skipIf(peek().is(keywordOrSymbol));
    }

    boolean accept(Kind kind) {
        return skipIf(peek().kind() == kind);
    }

    void expect(String keywordOrSymbol) {
        if (!accept(keywordOrSymbol)) {
            throw unexpected("'" + keywordOrSymbol + "'");
        }
    }

    Token name() {
        if (peek().kind() == Kind.KEYWORD) {
            throw reserved(peek());
        }
        if (peek().kind() != Kind.NAME) {
            throw unexpected("a name");
        }
        return next();
    }

    void descend() {
        if (++nesting > Limits.NESTING) {
            throw peek().place()
                    .mistake("brackets, blocks and operators may nest " + Limits.NESTING
                            + " deep; give some parts a name");
        }
    }

    void ascend() {
        nesting--;
    }

    InvalidProgramException unexpected(String expected) {
        String hint = Hints.forToken(peek());
        return peek().place()
                .mistake(hint != null ? hint : "expected " + expected + ", but found " + peek().describe());
    }

    static InvalidProgramException reserved(Token keyword) {
        return keyword.place()
                .mistake(keyword.text() + " is a reserved word; use another name, such as " + keyword.text() + "_");
    }

    private boolean skipIf(boolean matches) {
        at += matches ? 1 : 0;
        return matches;
    }
}

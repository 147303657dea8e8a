package dev.onsager.script;

import dev.onsager.script.Expression.Argument;
import dev.onsager.script.Expression.Attribute;
import dev.onsager.script.Expression.Call;
import dev.onsager.script.Expression.Chain;
import dev.onsager.script.Expression.Clause;
import dev.onsager.script.Expression.Comprehension;
import dev.onsager.script.Expression.Conditional;
import dev.onsager.script.Expression.Definition;
import dev.onsager.script.Expression.Display;
import dev.onsager.script.Expression.Index;
import dev.onsager.script.Expression.Link;
import dev.onsager.script.Expression.Literal;
import dev.onsager.script.Expression.Name;
import dev.onsager.script.Expression.Rule;
import dev.onsager.script.Expression.Unary;
import dev.onsager.script.Token.Kind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Parses expressions by recursive descent, with Python's precedence. */
final class ExpressionParser {
    /** The binary operators below the signs and the power, from the loosest to the tightest. */
    private enum Level {
        OR(Rule.LOGIC, "or"),
        AND(Rule.LOGIC, "and"),
        COMPARISON(Rule.COMPARISON, "< <= > >= == != is"),
        SUM(Rule.ARITHMETIC, "+ -"),
        PRODUCT(Rule.ARITHMETIC, "* / // % @");

        private final Rule rule;
        private final String operators;

        Level(Rule rule, String operators) {
            this.rule = rule;
            this.operators = " " + operators + " ";
        }

        boolean has(Token token) {
            return token.is(token.text()) && operators.contains(" " + token.text() + " ");
        }
    }

    /** The parameters of a def or lambda, before its body is read. */
    record Parameters(List<String> names, List<Expression> defaults) {}

    private final Tokens tokens;
    private final Set<String> dataFiles = new LinkedHashSet<>();

    ExpressionParser(Tokens tokens) {
        this.tokens = tokens;
    }

    List<String> dataFiles() {
        return List.copyOf(dataFiles);
    }

    /** An expression, or several that make a tuple without brackets. */
    Expression list() {
        Expression first = expression();
        if (!tokens.peek().is(",")) {
            return first;
        }
        List<Expression> items = new ArrayList<>(List.of(first));
        while (tokens.accept(",")
                && !tokens.peek().is(")")
                && !tokens.peek().is("=")
                && tokens.peek().kind() != Kind.NEWLINE) {
            items.add(expression());
        }
        return new Display(first.place(), items, true);
    }

    Expression expression() {
        tokens.descend();
        Expression result = tokens.peek().is("lambda") ? lambda() : chain(Level.OR);
        if (tokens.accept("if")) {
            Expression test = chain(Level.OR);
            tokens.expect("else");
            result = new Conditional(result.place(), test, result, expression());
        }
        tokens.ascend();
        return result;
    }

    Parameters parameters(String closer) {
        Set<String> names = new LinkedHashSet<>();
        List<Expression> defaults = new ArrayList<>();
        while (!tokens.accept(closer)) {
            Token name = tokens.name();
            if (!names.add(name.text())) {
                throw name.place().mistake("there are two parameters called " + name.text());
            }
            if (tokens.accept("=")) {
                defaults.add(expression());
            } else if (!defaults.isEmpty()) {
                throw name.place()
                        .mistake(name.text() + " has no default, so it must come before the parameters that do");
            }
            separator(closer);
        }
        return new Parameters(List.copyOf(names), defaults);
    }

    private Expression lambda() {
        Token keyword = tokens.next();
        if (tokens.peek().kind() != Kind.NAME && !tokens.peek().is(":")) {
            throw Tokens.reserved(keyword);
        }
        Parameters parameters = parameters(":");
        List<Statement> body = List.of(new Statement.Return(expression()));
        return new Definition(
                keyword.place(),
                "the lambda",
                parameters.names(),
                parameters.defaults(),
                Set.copyOf(parameters.names()),
                body);
    }

    private Expression chain(Level level) {
        Expression first = operand(level);
        List<Link> links = new ArrayList<>();
        while (level.has(tokens.peek())) {
            Token operator = tokens.next();
            String text = operator.is("is") && tokens.accept("not") ? "is not" : operator.text();
            links.add(new Link(operator.place(), text, operand(level)));
        }
        return links.isEmpty() ? first : new Chain(first.place(), level.rule, first, links);
    }

    private Expression operand(Level level) {
        return switch (level) {
            case OR -> chain(Level.AND);
            case AND -> negation();
            case COMPARISON -> chain(Level.SUM);
            case SUM -> chain(Level.PRODUCT);
            case PRODUCT -> signed();
        };
    }

    private Expression negation() {
        if (!tokens.peek().is("not")) {
            return chain(Level.COMPARISON);
        }
        tokens.descend();
        Expression result = new Unary(tokens.next().place(), "not", negation());
        tokens.ascend();
        return result;
    }

    /** A power binds tighter than a sign on its left, and looser than one on its right: −x**−2 is −(x**(−2)). */
    private Expression signed() {
        Token sign = tokens.peek();
        if (tokens.accept("-") || tokens.accept("+")) {
            return new Unary(sign.place(), sign.text(), nestedSigned());
        }
        Expression base = postfix();
        if (!tokens.peek().is("**")) {
            return base;
        }
        return new Chain(
                base.place(),
                Rule.ARITHMETIC,
                base,
                List.of(new Link(tokens.next().place(), "**", nestedSigned())));
    }

    private Expression nestedSigned() {
        tokens.descend();
        Expression result = signed();
        tokens.ascend();
        return result;
    }

    private Expression postfix() {
        Expression result = atom();
        while (true) {
            Place place = tokens.peek().place();
            if (tokens.accept("(")) {
                result = call(result);
            } else if (tokens.accept("[")) {
                result = new Index(place, result, subscript());
            } else if (tokens.accept(".")) {
                result = new Attribute(place, result, tokens.name().text());
            } else {
                return result;
            }
        }
    }

    private Expression subscript() {
        Expression index = tokens.peek().is(":") ? null : expression();
        if (index == null || tokens.peek().is(":") || tokens.peek().is(",")) {
            throw tokens.peek().place().mistake(Hints.SLICE);
        }
        tokens.expect("]");
        return index;
    }

    private Expression call(Expression function) {
        List<Argument> arguments = new ArrayList<>();
        while (!tokens.accept(")")) {
            String keyword = null;
            if (tokens.peek(1).is("=")) {
                keyword = tokens.name().text();
                tokens.next();
            } else if (!arguments.isEmpty() && arguments.getLast().keyword() != null) {
                throw tokens.peek().place().mistake("an argument without a name must come before those with one");
            }
            arguments.add(new Argument(keyword, comprehension(expression())));
            separator(")");
        }
        if (function instanceof Name name && Builtin.readsFiles(name.name())) {
            for (Argument argument : arguments) {
                if (argument.value() instanceof Literal literal && literal.value() instanceof String file) {
                    dataFiles.add(file);
                }
            }
        }
        return new Call(function.place(), function, arguments);
    }

    private Expression atom() {
        Token token = tokens.peek();
        Place place = token.place();
        if (tokens.accept(Kind.NAME)) {
            if (token.text().equals("f") && tokens.peek().kind() == Kind.STRING) {
                throw place.mistake("f-strings are not supported; join strings with +, as in \"q\" + str(k)");
            }
            return new Name(place, token.text());
        } else if (tokens.accept(Kind.NUMBER)) {
            return new Literal(place, Double.parseDouble(token.text()));
        } else if (tokens.accept(Kind.STRING)) {
            return new Literal(place, token.text());
        } else if (tokens.accept("True") || tokens.accept("False")) {
            return new Literal(place, Values.bit(token.is("True")));
        } else if (tokens.accept("None")) {
            return new Literal(place, Values.None.NONE);
        } else if (tokens.accept("(")) {
            Expression inner = tokens.peek().is(")") ? new Display(place, List.of(), true) : comprehension(list());
            tokens.expect(")");
            return inner;
        } else if (tokens.accept("[")) {
            List<Expression> items = new ArrayList<>();
            while (!tokens.accept("]")) {
                items.add(expression());
                if (items.size() == 1 && tokens.peek().is("for")) {
                    Expression whole = comprehension(items.getFirst());
                    tokens.expect("]");
                    return whole;
                }
                separator("]");
            }
            return new Display(place, items, false);
        }
        throw tokens.unexpected("a value");
    }

    /** The item itself, unless a {@code for} follows. In round brackets too, as in sum(x for x in xs), it gives a list. */
    private Expression comprehension(Expression item) {
        if (!tokens.peek().is("for")) {
            return item;
        }
        List<Clause> clauses = new ArrayList<>();
        Set<String> locals = new HashSet<>();
        while (tokens.peek().is("for") || tokens.peek().is("if")) {
            Expression target = tokens.next().is("for") ? Parser.declare(list(), locals) : null;
            if (target != null) {
                tokens.expect("in");
            }
            tokens.descend();
            clauses.add(new Clause(target, chain(Level.OR)));
        }
        clauses.forEach(_ -> tokens.ascend());
        return new Comprehension(item.place(), item, clauses, locals);
    }

    private void separator(String closer) {
        if (!tokens.peek().is(closer) && !tokens.accept(",")) {
            throw tokens.unexpected("',' or '" + closer + "'");
        }
    }
}

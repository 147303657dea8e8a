package dev.onsager.script;

import dev.onsager.script.Expression.Call;
import dev.onsager.script.Expression.Chain;
import dev.onsager.script.Expression.Definition;
import dev.onsager.script.Expression.Display;
import dev.onsager.script.Expression.Index;
import dev.onsager.script.Expression.Link;
import dev.onsager.script.Expression.Literal;
import dev.onsager.script.Expression.Name;
import dev.onsager.script.Expression.Rule;
import dev.onsager.script.Statement.Assign;
import dev.onsager.script.Statement.Branch;
import dev.onsager.script.Statement.Evaluate;
import dev.onsager.script.Statement.Flow;
import dev.onsager.script.Statement.For;
import dev.onsager.script.Statement.If;
import dev.onsager.script.Statement.Return;
import dev.onsager.script.Statement.Update;
import dev.onsager.script.Token.Kind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Parses statements and blocks. */
final class Parser {
    private static final Set<String> UPDATES = Set.of("+=", "-=", "*=", "/=", "//=", "%=", "**=", "@=");

    record Parsed(List<Statement> statements, List<String> dataFiles) {}

    /** What surrounds a statement; {@code locals} collects the names that its function binds. */
    private record Context(Set<String> locals, boolean inFunction, boolean inLoop) {}

    private final Tokens tokens;
    private final ExpressionParser expressions;

    private Parser(String text, UnaryOperator<Place> inHost) {
        tokens = new Tokens(Lexer.tokens(text, inHost));
        expressions = new ExpressionParser(tokens);
    }

    static Parsed parse(String text, UnaryOperator<Place> inHost) {
        Parser parser = new Parser(text, inHost);
        List<Statement> statements = parser.statementsUntil(Kind.END, new Context(new HashSet<>(), false, false));
        if (statements.isEmpty()) {
            throw new Place(1, 1).mistake("the program is empty");
        }
        return new Parsed(statements, parser.expressions.dataFiles());
    }

    private List<Statement> statementsUntil(Kind end, Context context) {
        List<Statement> statements = new ArrayList<>();
        while (!tokens.accept(end)) {
            if (tokens.peek().kind() == Kind.KEYWORD && tokens.peek(1).is("=")) {
                throw Tokens.reserved(tokens.peek());
            } else if (tokens.accept("for")) {
                statements.add(loop(context));
            } else if (tokens.accept("if")) {
                statements.add(choice(context));
            } else if (tokens.accept("def")) {
                statements.add(definition(context));
            } else {
                statements.addAll(line(context));
            }
        }
        return statements;
    }

    private List<Statement> block(Context context) {
        tokens.expect(":");
        if (!tokens.accept(Kind.NEWLINE)) {
            return line(context);
        }
        if (!tokens.accept(Kind.INDENT)) {
            throw tokens.peek().place().mistake("the line above ends in ':', so an indented block must follow");
        }
        tokens.descend();
        List<Statement> body = statementsUntil(Kind.DEDENT, context);
        tokens.ascend();
        return body;
    }

    private Statement loop(Context context) {
        Expression target = declare(expressions.list(), context.locals());
        tokens.expect("in");
        return new For(target, expressions.list(), block(new Context(context.locals(), context.inFunction(), true)));
    }

    private Statement choice(Context context) {
        List<Branch> branches = new ArrayList<>();
        do {
            branches.add(new Branch(expressions.expression(), block(context)));
        } while (tokens.accept("elif"));
        return new If(branches, tokens.accept("else") ? block(context) : List.of());
    }

    private Statement definition(Context context) {
        Token name = tokens.name();
        tokens.expect("(");
        ExpressionParser.Parameters parameters = expressions.parameters(")");
        Set<String> locals = new HashSet<>(parameters.names());
        List<Statement> body = block(new Context(locals, true, false));
        return new Assign(
                List.of(declare(new Name(name.place(), name.text()), context.locals())),
                new Definition(name.place(), name.text(), parameters.names(), parameters.defaults(), locals, body));
    }

    private List<Statement> line(Context context) {
        List<Statement> statements = new ArrayList<>();
        do {
            statements.add(simple(context));
        } while (tokens.accept(";") && tokens.peek().kind() != Kind.NEWLINE);
        if (!tokens.accept(Kind.NEWLINE)) {
            throw tokens.unexpected("an operator or the end of the line");
        }
        return statements;
    }

    private Statement simple(Context context) {
        Token first = tokens.peek();
        if (tokens.accept("pass")) {
            return Flow.NEXT;
        }
        if (tokens.accept("break") || tokens.accept("continue")) {
            if (!context.inLoop()) {
                throw first.place().mistake(first.text() + " belongs inside a for loop");
            }
            return first.is("break") ? Flow.BREAK : Flow.CONTINUE;
        }
        if (tokens.accept("return")) {
            if (!context.inFunction()) {
                throw first.place().mistake("return belongs inside a def; report a result with track");
            }
            boolean bare = tokens.peek().kind() == Kind.NEWLINE || tokens.peek().is(";");
            return new Return(bare ? new Literal(first.place(), Values.None.NONE) : expressions.list());
        }
        if (first.is("+") || first.is("-")) {
            throw first.place()
                    .mistake("this line's value is never used; to continue the line above, put both in parentheses");
        }
        return assignmentOrExpression(context);
    }

    private Statement assignmentOrExpression(Context context) {
        Expression value = expressions.list();
        if (tokens.peek().kind() == Kind.SYMBOL
                && UPDATES.contains(tokens.peek().text())) {
            Token update = tokens.next();
            if (value instanceof Display) {
                throw update.place().mistake(update.text() + " changes one name at a time");
            }
            return new Update(
                    declare(value, context.locals()),
                    new Link(update.place(), update.text().replace("=", ""), expressions.list()));
        }
        List<Expression> targets = new ArrayList<>();
        while (tokens.accept("=")) {
            targets.add(declare(value, context.locals()));
            value = expressions.list();
        }
        if (targets.isEmpty() && value instanceof Chain chain && chain.rule() == Rule.COMPARISON) {
            throw chain.links().getFirst().place().mistake("this comparison is never used; to assign, write =");
        }
        return targets.isEmpty() ? new Evaluate(value) : new Assign(targets, value);
    }

    /** Checks what is assigned to, and adds its names to the locals. */
    static Expression declare(Expression target, Set<String> locals) {
        if (target instanceof Name name) {
            locals.add(name.name());
        } else if (target instanceof Display display) {
            for (Expression item : display.items()) {
                declare(item, locals);
            }
        } else if (!(target instanceof Index)) {
            throw target.place()
                    .mistake("only a name or an entry of a list can be assigned to"
                            + (target instanceof Call ? "; define a function with def" : ""));
        }
        return target;
    }
}

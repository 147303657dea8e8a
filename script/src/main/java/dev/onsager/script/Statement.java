package dev.onsager.script;

import java.util.List;

/** The syntax of something that is done. A def is the assignment of a function to its name. */
sealed interface Statement {
    record Evaluate(Expression expression) implements Statement {}

    record Assign(List<Expression> targets, Expression value) implements Statement {}

    /** An assignment such as {@code x += 1}. */
    record Update(Expression target, Expression.Link change) implements Statement {}

    record For(Expression target, Expression values, List<Statement> body) implements Statement {}

    record If(List<Branch> branches, List<Statement> otherwise) implements Statement {}

    record Branch(Expression test, List<Statement> body) {}

    record Return(Expression value) implements Statement {}

    /** Where control goes after a statement; as statements, these are pass, continue and break. */
    enum Flow implements Statement {
        NEXT,
        CONTINUE,
        BREAK
    }
}

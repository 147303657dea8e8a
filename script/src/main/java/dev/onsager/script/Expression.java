package dev.onsager.script;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The syntax of something that has a value. */
sealed interface Expression {
    /** Where a message about it should point. */
    Place place();

    record Literal(Place place, Object value) implements Expression {}

    record Name(Place place, String name) implements Expression {}

    /** A list in brackets, or a tuple. */
    record Display(Place place, List<Expression> items, boolean tuple) implements Expression {}

    /** {@code [item for … in … if …]}. The locals are the names that its clauses bind. */
    record Comprehension(Place place, Expression item, List<Clause> clauses, Set<String> locals)
            implements Expression {}

    /** {@code for target in value}, or without a target {@code if value}. */
    record Clause(@Nullable Expression target, Expression value) {}

    record Unary(Place place, String operator, Expression operand) implements Expression {}

    /** Operators of one precedence in a row. It is flat, so that a long sum is not a deep tree. */
    record Chain(Place place, Rule rule, Expression first, List<Link> links) implements Expression {}

    /** How a chain's operands combine. */
    enum Rule {
        ARITHMETIC,
        COMPARISON,
        LOGIC
    }

    record Link(Place place, String operator, Expression operand) {}

    record Conditional(Place place, Expression test, Expression yes, Expression no) implements Expression {}

    record Call(Place place, Expression function, List<Argument> arguments) implements Expression {}

    record Argument(@Nullable String keyword, Expression value) {}

    record Index(Place place, Expression owner, Expression index) implements Expression {}

    record Attribute(Place place, Expression owner, String name) implements Expression {}

    /**
     * A def or a lambda. The defaults belong to the last parameters, and the locals are all the names that it binds.
     */
    record Definition(
            Place place,
            String name,
            List<String> parameters,
            List<Expression> defaults,
            Set<String> locals,
            List<Statement> body)
            implements Expression {}
}

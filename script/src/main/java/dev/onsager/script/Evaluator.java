package dev.onsager.script;

import dev.onsager.engine.program.Expr;
import dev.onsager.engine.program.Operator;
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
import dev.onsager.script.Expression.Unary;
import dev.onsager.script.Values.Sequence;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Finds the values of expressions, in Python's order. */
final class Evaluator {
    private final Trace trace;
    private final Arithmetic arithmetic;
    private final Interpreter interpreter;

    /** An entry of a list or tuple that is known to exist. */
    record Slot(Sequence owner, int index) {
        Object get() {
            return owner.items().get(index);
        }
    }

    Evaluator(Trace trace, Arithmetic arithmetic, Interpreter interpreter) {
        this.trace = trace;
        this.arithmetic = arithmetic;
        this.interpreter = interpreter;
    }

    /** Leaves the trace at the expression's place, for any complaint about its value. */
    Object value(Expression expression, Scope scope) {
        trace.moveTo(expression.place());
        trace.descend();
        Object value = switch (expression) {
            case Literal literal -> literal.value();
            case Name name -> scope.get(name);
            case Display display -> new Sequence(values(display.items(), scope), !display.tuple());
            case Comprehension list -> {
                List<Object> items = new ArrayList<>();
                collect(list, 0, scope, new Scope(scope, list.locals()), items);
                yield new Sequence(items, true);
            }
            case Unary unary -> arithmetic.unary(unary.operator(), valueAt(unary.place(), unary.operand(), scope));
            case Chain chain ->
                switch (chain.rule()) {
                    case ARITHMETIC -> fold(chain, scope);
                    case COMPARISON -> compare(chain, scope);
                    case LOGIC -> shortCircuit(chain, scope);
                };
            case Conditional choice ->
                value(trace.truth(value(choice.test(), scope)) ? choice.yes() : choice.no(), scope);
            case Call call -> call(call, scope);
            case Index index -> slot(index, scope).get();
            case Attribute attribute ->
                attribute(valueAt(attribute.place(), attribute.owner(), scope), attribute.name());
            case Definition definition -> new Values.Closure(definition, values(definition.defaults(), scope), scope);
        };
        trace.ascend();
        trace.moveTo(expression.place());
        return value;
    }

    Object valueAt(Place operation, Expression operand, Scope scope) {
        Object value = value(operand, scope);
        trace.moveTo(operation);
        return value;
    }

    Slot slot(Index index, Scope scope) {
        Object owner = valueAt(index.place(), index.owner(), scope);
        if (!(owner instanceof Sequence sequence)) {
            throw trace.mistake("only lists have entries to index, and this is " + Values.describe(owner)
                    + (Values.isVector(owner) ? "; act on all of a vector at once, with where or roll" : ""));
        }
        long position = trace.whole("an index", value(index.index(), scope));
        int size = sequence.items().size();
        if (position < -size || position >= size) {
            throw trace.mistake("index " + position + " is out of range for a list of length " + size);
        }
        return new Slot(sequence, Math.floorMod(position, size));
    }

    private List<Object> values(List<Expression> expressions, Scope scope) {
        List<Object> values = new ArrayList<>(expressions.size());
        for (Expression expression : expressions) {
            values.add(value(expression, scope));
        }
        return values;
    }

    /** As in Python, the first clause reads the scope outside, so that [x for x in x] works. */
    private void collect(Comprehension list, int place, Scope outer, Scope own, List<Object> items) {
        if (place == list.clauses().size()) {
            trace.extend(items, List.of(value(list.item(), own)));
            return;
        }
        trace.descend();
        Clause clause = list.clauses().get(place);
        Object value = value(clause.value(), place == 0 ? outer : own);
        if (clause.target() != null) {
            List<Object> all = trace.items("what a comprehension runs over", value);
            for (int i = 0; i < all.size(); i++) {
                interpreter.assign(clause.target(), all.get(i), own);
                collect(list, place + 1, outer, own, items);
            }
        } else if (trace.truth(value)) {
            collect(list, place + 1, outer, own, items);
        }
        trace.ascend();
    }

    private Object fold(Chain chain, Scope scope) {
        Object result = value(chain.first(), scope);
        for (Link link : chain.links()) {
            result = arithmetic.binary(link.operator(), result, valueAt(link.place(), link.operand(), scope));
        }
        return result;
    }

    /** a &lt; b &lt; c is (a &lt; b)·(b &lt; c), and stops at a plain 0. */
    private Object compare(Chain chain, Scope scope) {
        Object left = value(chain.first(), scope);
        Object result = 1.0;
        for (Link link : chain.links()) {
            Object right = valueAt(link.place(), link.operand(), scope);
            Object holds = arithmetic.binary(link.operator(), left, right);
            result = result instanceof Double ? holds : arithmetic.binary("*", result, holds);
            if (result instanceof Double number && number == 0) {
                break;
            }
            left = right;
        }
        return result;
    }

    private Object shortCircuit(Chain chain, Scope scope) {
        Object result = value(chain.first(), scope);
        for (Link link : chain.links()) {
            if (trace.truth(result) == link.operator().equals("or")) {
                break;
            }
            result = value(link.operand(), scope);
        }
        return result;
    }

    private Object call(Call call, Scope scope) {
        Object function = value(call.function(), scope);
        List<Object> positional = new ArrayList<>();
        Map<String, Object> named = new LinkedHashMap<>();
        for (Argument argument : call.arguments()) {
            Object value = value(argument.value(), scope);
            String keyword = argument.keyword();
            if (keyword == null) {
                positional.add(value);
            } else if (named.put(keyword, value) != null) {
                throw trace.mistake(keyword + " is given twice");
            }
        }
        trace.moveTo(call.place());
        return interpreter.call(call, function, positional, named);
    }

    private Object attribute(Object owner, String name) {
        return switch (owner) {
            case Operator matrix when name.equals("T") -> matrix.transpose();
            case Operator matrix
            when name.equals("shape") ->
                new Sequence(List.of((double) matrix.rows(), (double) matrix.columns()), false);
            case Expr vector when name.equals("T") -> vector;
            case Expr vector
            when name.equals("shape") && vector.isVector() -> new Sequence(List.of((double) vector.length()), false);
            case Sequence list when name.equals("append") && list.mutable() -> new Values.Append(list);
            default -> throw trace.mistake(Hints.forAttribute(name, Values.describe(owner)));
        };
    }
}

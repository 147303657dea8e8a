package dev.onsager.script;

import dev.onsager.engine.program.ProgramBuilder;
import dev.onsager.kernels.Entrywise;
import dev.onsager.script.Expression.Call;
import dev.onsager.script.Expression.Definition;
import dev.onsager.script.Expression.Display;
import dev.onsager.script.Expression.Index;
import dev.onsager.script.Expression.Link;
import dev.onsager.script.Expression.Name;
import dev.onsager.script.Statement.Assign;
import dev.onsager.script.Statement.Branch;
import dev.onsager.script.Statement.Evaluate;
import dev.onsager.script.Statement.Flow;
import dev.onsager.script.Statement.For;
import dev.onsager.script.Statement.If;
import dev.onsager.script.Statement.Return;
import dev.onsager.script.Statement.Update;
import dev.onsager.script.Values.Closure;
import dev.onsager.script.Values.None;
import dev.onsager.script.Values.Sequence;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs statements and calls. Loops unroll and plain numbers are computed; everything else is added to the program. */
final class Interpreter {
    private static final Signature APPEND = new Signature("append", List.of("item"), List.of());

    private final Trace trace;
    private final Arithmetic arithmetic;
    private final Evaluator evaluator;
    private final Library library;

    /** The innermost assignment to a name whose right side is being evaluated. */
    private @Nullable Naming naming;

    private int calls;

    private record Naming(String name, Expression value) {}

    Interpreter(ProgramBuilder program, DataFiles data) {
        trace = new Trace(program);
        arithmetic = new Arithmetic(trace);
        evaluator = new Evaluator(trace, arithmetic, this);
        library = new Library(trace, arithmetic, this, data);
    }

    void run(List<Statement> statements) {
        block(statements, new Scope(null, Set.of()));
    }

    /** The variable that a matrix drawn now is on its way to. */
    String assigned(String fallback) {
        return naming == null ? fallback : naming.name();
    }

    Object call(Call site, Object function, List<Object> positional, Map<String, Object> named) {
        if (function == Builtin.PARAM
                && naming != null
                && naming.value().place().equals(site.place())
                && naming.value() instanceof Call) {
            String name = naming.name();
            Object fallback = Builtin.PARAM.signature().bind(trace, positional, named)[0];
            return trace.program.param(name, trace.plain("a parameter's default", fallback));
        }
        return call(function, positional, named);
    }

    Object call(Object function, List<Object> positional, Map<String, Object> named) {
        return switch (function) {
            case Closure closure -> enter(closure, positional, named);
            case Builtin builtin -> library.call(builtin, builtin.signature().bind(trace, positional, named));
            case Entrywise entrywise ->
                arithmetic.entrywise(
                        "an argument of " + Builtin.nameOf(entrywise),
                        entrywise,
                        Builtin.signature(entrywise).bind(trace, positional, named));
            case Values.Append append -> {
                trace.extend(append.list().items(), List.of(APPEND.bind(trace, positional, named)));
                yield None.NONE;
            }
            default ->
                throw trace.mistake(Values.describe(function)
                        + " cannot be called; is a * missing, or has a variable taken a function's name?");
        };
    }

    private Object enter(Closure closure, List<Object> positional, Map<String, Object> named) {
        Definition definition = closure.definition();
        Object[] arguments = new Signature(definition.name(), definition.parameters(), closure.defaults())
                .bind(trace, positional, named);
        if (++calls > Limits.CALLS) {
            throw trace.mistake("calls may nest " + Limits.CALLS + " deep; use a loop in place of recursion");
        }
        Scope scope = new Scope(closure.scope(), definition.locals());
        for (int i = 0; i < arguments.length; i++) {
            scope.set(definition.parameters().get(i), arguments[i]);
        }
        Place site = trace.place();
        Object outcome = block(definition.body(), scope);
        trace.moveTo(site);
        calls--;
        return outcome instanceof Flow ? None.NONE : outcome;
    }

    /** Gives a {@link Flow}, or the value that a return statement gave. */
    private Object block(List<Statement> statements, Scope scope) {
        trace.descend();
        Object outcome = Flow.NEXT;
        for (int i = 0; i < statements.size() && outcome == Flow.NEXT; i++) {
            trace.spend(1);
            outcome = execute(statements.get(i), scope);
        }
        trace.ascend();
        return outcome;
    }

    private Object execute(Statement statement, Scope scope) {
        switch (statement) {
            case Evaluate evaluate -> evaluator.value(evaluate.expression(), scope);
            case Assign assign -> {
                Object value = valueFor(assign.targets().getFirst(), assign.value(), scope);
                for (Expression target : assign.targets()) {
                    assign(target, value, scope);
                }
            }
            case Update update -> update(update.target(), update.change(), scope);
            case For loop -> {
                return loop(loop, scope);
            }
            case If choice -> {
                return block(chosen(choice, scope), scope);
            }
            case Return result -> {
                return evaluator.value(result.value(), scope);
            }
            case Flow flow -> {
                return flow;
            }
        }
        return Flow.NEXT;
    }

    private List<Statement> chosen(If choice, Scope scope) {
        for (Branch branch : choice.branches()) {
            if (trace.truth(evaluator.value(branch.test(), scope))) {
                return branch.body();
            }
        }
        return choice.otherwise();
    }

    private Object loop(For loop, Scope scope) {
        List<Object> items = trace.items("what a loop runs over", evaluator.value(loop.values(), scope));
        int outerStep = trace.step();
        Object outcome = Flow.NEXT;
        for (int i = 0; i < items.size() && (outcome == Flow.NEXT || outcome == Flow.CONTINUE); i++) {
            trace.setStep(outerStep == 0 ? i + 1 : outerStep);
            assign(loop.target(), items.get(i), scope);
            outcome = block(loop.body(), scope);
        }
        trace.setStep(outerStep);
        return outcome instanceof Flow ? Flow.NEXT : outcome;
    }

    /** Evaluates a right side, letting parameters and matrices in it learn their names. */
    private Object valueFor(Expression target, Expression value, Scope scope) {
        if (target instanceof Display names
                && value instanceof Display values
                && values.tuple()
                && names.items().size() == values.items().size()) {
            Object[] items = new Object[names.items().size()];
            trace.descend();
            for (int i = 0; i < items.length; i++) {
                items[i] = valueFor(names.items().get(i), values.items().get(i), scope);
            }
            trace.ascend();
            return new Sequence(List.of(items), false);
        }
        Naming outer = naming;
        naming = target instanceof Name name ? new Naming(name.name(), value) : outer;
        Object result = evaluator.value(value, scope);
        naming = outer;
        return result;
    }

    void assign(Expression target, Object value, Scope scope) {
        trace.moveTo(target.place());
        switch (target) {
            case Name name -> scope.set(name.name(), value);
            case Index index -> store(evaluator.slot(index, scope), value);
            case Display names -> unpack(names.items(), value, scope);
            default -> throw new IllegalStateException("the parser admits no other target");
        }
    }

    private void unpack(List<Expression> targets, Object value, Scope scope) {
        List<Object> items = trace.copy(trace.items("what is assigned to several names", value));
        if (items.size() != targets.size()) {
            throw trace.mistake("there are " + targets.size() + " names for " + items.size() + " values");
        }
        trace.descend();
        for (int i = 0; i < items.size(); i++) {
            assign(targets.get(i), items.get(i), scope);
        }
        trace.ascend();
    }

    private void store(Evaluator.Slot slot, Object value) {
        if (!slot.owner().mutable()) {
            throw trace.mistake("a tuple cannot be changed; use a list");
        }
        slot.owner().items().set(slot.index(), value);
    }

    private void update(Expression target, Link change, Scope scope) {
        if (target instanceof Index index) {
            Evaluator.Slot slot = evaluator.slot(index, scope);
            store(slot, updated(slot.get(), change, scope));
        } else {
            assign(target, updated(evaluator.value(target, scope), change, scope), scope);
        }
    }

    private Object updated(Object current, Link change, Scope scope) {
        Object operand = evaluator.valueAt(change.place(), change.operand(), scope);
        // As in Python, += grows a list in place, under all its names.
        if (change.operator().equals("+")
                && current instanceof Sequence list
                && list.mutable()
                && operand instanceof Sequence more) {
            trace.extend(list.items(), more.items());
            return list;
        }
        return arithmetic.binary(change.operator(), current, operand);
    }
}

package dev.onsager.study;

import dev.onsager.engine.InsufficientMemoryException;
import dev.onsager.engine.program.InvalidProgramException;
import dev.onsager.engine.program.Model;
import dev.onsager.engine.program.Program;
import dev.onsager.script.Numbers;
import dev.onsager.script.Script;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The programs of a study: one method, with some of its parameters fixed and the others still open. Immutable. */
public final class Family {
    private final String identity;
    private final Model model;
    private final Map<String, Double> fixed;

    private Family(String identity, Model model, Map<String, Double> fixed) {
        this.identity = identity;
        this.model = model;
        this.fixed = Map.copyOf(fixed);
    }

    /**
     * {@return the family of a program's text} A sweep's folder knows it by that text and its data files' contents.
     *
     * @param script the program
     */
    public static Family of(Script script) {
        return new Family(script.text(), script, Map.of());
    }

    /**
     * {@return the family of a method written in Java}
     *
     * @param identity what a sweep's folder knows it by; change it whenever the method or its data change
     * @param model the method, which several threads may call at once; for a cluster it must be serializable
     */
    public static Family of(String identity, Model model) {
        if (identity.isBlank()) {
            throw new IllegalArgumentException("a model needs an identity, such as a name and a version");
        }
        return new Family(identity, model, Map.of());
    }

    /**
     * {@return this family with more parameters fixed}
     *
     * @param parameters their values, which replace earlier ones
     */
    public Family with(Map<String, Double> parameters) {
        return new Family(identity, model, fixedAnd(parameters));
    }

    String identity() {
        return identity;
    }

    Model model() {
        return model;
    }

    Map<String, Double> fixed() {
        return fixed;
    }

    void requireFree(String parameter) {
        if (fixed.containsKey(parameter)) {
            throw new IllegalArgumentException(parameter + " is both set and varied; leave out one of the two");
        }
    }

    Program at(Map<String, Double> point) {
        return use(point, program -> program);
    }

    /** Builds one program and acts on it. A refusal by either step says which program it was. */
    <T> T use(Map<String, Double> point, Function<Program, T> action) {
        String place = "at " + Numbers.text(point) + ": ";
        try {
            return action.apply(Program.of(model, fixedAnd(point)));
        } catch (InvalidProgramException e) {
            throw withCause(new InvalidProgramException(place + e.getMessage()), e);
        } catch (InsufficientMemoryException e) {
            throw withCause(new InsufficientMemoryException(place + e.getMessage()), e);
        }
    }

    /** Empty for a model written in Java, whose data is its own business. */
    Optional<Script> script() {
        return model instanceof Script script ? Optional.of(script) : Optional.empty();
    }

    Map<String, String> dataHashes() {
        return script().map(Script::dataHashes).orElse(Map.of());
    }

    private Map<String, Double> fixedAnd(Map<String, Double> more) {
        Map<String, Double> all = new HashMap<>(fixed);
        all.putAll(more);
        return all;
    }

    private static RuntimeException withCause(RuntimeException thrown, RuntimeException cause) {
        thrown.initCause(cause);
        return thrown;
    }
}

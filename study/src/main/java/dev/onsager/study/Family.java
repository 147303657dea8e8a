package dev.onsager.study;

import dev.onsager.engine.InsufficientMemoryException;
import dev.onsager.engine.program.InvalidProgramException;
import dev.onsager.engine.program.Model;
import dev.onsager.engine.program.Program;
import dev.onsager.script.Numbers;
import dev.onsager.script.Script;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.commons.codec.digest.DigestUtils;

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

    /** The data files that exist. A program that reaches a missing one is refused when it is built. */
    Map<String, Path> dataFiles() {
        Map<String, Path> files = new TreeMap<>();
        if (model instanceof Script script) {
            script.dataFiles().forEach(name -> files.put(name, script.dataFile(name)));
        }
        files.values().removeIf(file -> !Files.isRegularFile(file));
        return files;
    }

    Map<String, String> dataHashes() {
        Map<String, String> hashes = new TreeMap<>();
        dataFiles().forEach((name, file) -> {
            try (InputStream in = Files.newInputStream(file)) {
                hashes.put(name, DigestUtils.sha256Hex(in));
            } catch (IOException e) {
                throw new StudyException("cannot read " + file, e);
            }
        });
        return hashes;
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

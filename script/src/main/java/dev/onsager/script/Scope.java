package dev.onsager.script;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The names of the program or of one call. As in Python, a function looks a name up when it runs. */
final class Scope {
    private final @Nullable Scope outer;
    private final Set<String> locals;
    private final Map<String, Object> values = new HashMap<>();

    Scope(@Nullable Scope outer, Set<String> locals) {
        this.outer = outer;
        this.locals = locals;
    }

    void set(String name, Object value) {
        values.put(name, value);
    }

    Object get(Expression.Name use) {
        String name = use.name();
        for (Scope scope = this; scope != null; scope = scope.outer) {
            Object value = scope.values.get(name);
            if (value != null) {
                return value;
            }
            if (scope.locals.contains(name)) {
                throw use.place()
                        .mistake(
                                name
                                        + " has no value yet: the function assigns to it, which makes it local; pass it in as an argument");
            }
        }
        Object builtin = Builtin.named(name);
        if (builtin == null) {
            throw use.place().mistake(Hints.forUnknownName(name, visible()));
        }
        return builtin;
    }

    private Set<String> visible() {
        Set<String> names = new HashSet<>(Builtin.names());
        for (Scope scope = this; scope != null; scope = scope.outer) {
            names.addAll(scope.values.keySet());
        }
        return names;
    }
}

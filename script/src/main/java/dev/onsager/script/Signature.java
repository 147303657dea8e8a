package dev.onsager.script;

import java.util.List;
import java.util.Map;

/** A function's parameters; the defaults belong to the last ones. */
record Signature(String function, List<String> parameters, List<Object> defaults) {
    /** One value for each parameter. */
    Object[] bind(Trace trace, List<Object> positional, Map<String, Object> named) {
        trace.spend((long) parameters.size() * (1 + named.size()));
        if (positional.size() > parameters.size()) {
            throw trace.mistake(
                    "too many arguments: " + function + " takes " + listed() + ", and got " + positional.size());
        }
        Object[] values = positional.toArray(new Object[parameters.size()]);
        for (Map.Entry<String, Object> argument : named.entrySet()) {
            int index = parameters.indexOf(argument.getKey());
            if (index < 0) {
                throw trace.mistake(function + " has no argument " + argument.getKey() + "; it takes " + listed());
            }
            if (index < positional.size()) {
                throw trace.mistake(function + " got " + argument.getKey() + " twice");
            }
            values[index] = argument.getValue();
        }
        int required = parameters.size() - defaults.size();
        for (int i = 0; i < values.length; i++) {
            if (values[i] == null) {
                if (i < required) {
                    throw trace.mistake(function + " is missing " + parameters.get(i) + "; it takes " + listed());
                }
                values[i] = defaults.get(i - required);
            }
        }
        return values;
    }

    private String listed() {
        return "(" + String.join(", ", parameters) + ")";
    }
}

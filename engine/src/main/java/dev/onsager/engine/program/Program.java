package dev.onsager.engine.program;

import dev.onsager.engine.graph.Graph;
import dev.onsager.engine.graph.Traced;
import java.util.Collections;
import java.util.Map;

/** A method with fixed parameters, ready to be predicted, simulated or coupled. Immutable. */
@SuppressWarnings("exports") // Its base class has no public member.
public final class Program extends Traced {
    private final Map<String, Double> parameters;

    private Program(Graph graph, Map<String, Double> parameters) {
        super(graph);
        this.parameters = Collections.unmodifiableMap(parameters);
    }

    /**
     * Builds a program with its default parameters.
     *
     * @param model the method
     * @return the program
     * @throws InvalidProgramException if the method has a mistake
     */
    public static Program of(Model model) {
        return of(model, Map.of());
    }

    /**
     * Builds a program.
     *
     * @param model the method
     * @param overrides values for some of its parameters
     * @return the program
     * @throws InvalidProgramException if the method has a mistake, or lacks one of the parameters
     */
    public static Program of(Model model, Map<String, Double> overrides) {
        ProgramBuilder builder = new ProgramBuilder(overrides);
        model.define(builder);
        return new Program(builder.graph, builder.finish());
    }

    /** {@return each parameter's value, in the order of declaration} */
    public Map<String, Double> parameters() {
        return parameters;
    }
}

package dev.onsager.engine.trial;

import dev.onsager.engine.graph.Node;
import dev.onsager.engine.graph.Operation;
import dev.onsager.engine.matrix.Direction;
import dev.onsager.engine.plan.Plan;
import dev.onsager.kernels.Coordinates;
import dev.onsager.kernels.Scratchpad;
import java.util.Arrays;

/** What a debiased product subtracts: the opposite direction's operands at some places, each times a coefficient. */
record OnsagerTerm(int[] places, double[] coefficients) {
    /** The places that a product's term can have, ascending; none for a plain product. */
    static int[] places(Plan plan, Direction direction, Node product) {
        Operation.Measured measured = plan.measured(product);
        if (measured != null) {
            return measured.products().stream().mapToInt(plan::place).toArray();
        }
        return !Plan.isDebiased(product)
                ? new int[0]
                : Arrays.stream(plan.causes(product))
                        .filter(plan.removedTerms(direction, plan.place(product)))
                        .toArray();
    }

    /** As weights on all operands up to the last place. */
    Coordinates dense(Scratchpad pad) {
        double[] weights = new double[places.length == 0 ? 0 : places[places.length - 1] + 1];
        for (int i = 0; i < places.length; i++) {
            weights[places[i]] = coefficients[i];
        }
        return pad.of(weights);
    }
}

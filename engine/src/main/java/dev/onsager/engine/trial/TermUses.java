package dev.onsager.engine.trial;

import dev.onsager.engine.graph.Node;
import dev.onsager.engine.graph.Operation;
import dev.onsager.engine.matrix.Direction;
import dev.onsager.engine.plan.Plan;
import dev.onsager.engine.plan.Space;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Which operands the Onsager terms of a program read, and how long each must be held. */
public final class TermUses {
    private final Map<Node, int[]> places = new HashMap<>();

    /** For each product whose operand is read, how many terms do so. */
    private final Map<Node, Integer> readers = new HashMap<>();

    private final Map<Long, Integer> mostHeld = new HashMap<>();

    TermUses(Plan plan) {
        Map<Long, Integer> held = new HashMap<>();
        for (Node product : plan.nodesOf(Operation.Product.class).reversed()) {
            Direction direction = Objects.requireNonNull(Plan.direction(product));
            places.put(product, OnsagerTerm.places(plan, direction, product));
            for (int place : places(product)) {
                if (readers.merge(plan.products(direction.opposite()).get(place), 1, Integer::sum) == 1) {
                    mostHeld.merge(direction.rows(), held.merge(direction.rows(), 1, Integer::sum), Math::max);
                }
            }
            held.merge(direction.columns(), -Math.min(1, readers(product)), Integer::sum);
        }
    }

    int[] places(Node product) {
        return Objects.requireNonNull(places.get(product));
    }

    int readers(Node product) {
        return readers.getOrDefault(product, 0);
    }

    int mostHeld(Space space) {
        return mostHeld.getOrDefault(space.length(), 0);
    }
}

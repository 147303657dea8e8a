package dev.onsager.engine.bounds;

import dev.onsager.engine.result.Bounds.Quantity;
import java.util.EnumMap;
import java.util.Map;

/** The bounds as they are found. Each quantity has a value or a reason, and the first reason stands. */
final class Table {
    final Map<Quantity, Double> values = new EnumMap<>(Quantity.class);
    final Map<Quantity, String> omitted = new EnumMap<>(Quantity.class);

    void put(Quantity quantity, double value) {
        if (!Double.isFinite(value)) {
            omit("it is too large to represent", quantity);
        } else if (!omitted.containsKey(quantity)) {
            values.put(quantity, value);
        }
    }

    double get(Quantity quantity) {
        return values.getOrDefault(quantity, Double.NaN);
    }

    void omit(String reason, Quantity... quantities) {
        for (Quantity quantity : quantities) {
            omitted.putIfAbsent(quantity, reason);
        }
    }
}

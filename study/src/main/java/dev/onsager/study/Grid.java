package dev.onsager.study;

import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Numbers the combinations of the axes' values, with the last axis changing fastest. */
final class Grid {
    private final List<Axis> axes;
    private final int size;

    Grid(List<Axis> axes) {
        if (axes.isEmpty()) {
            throw new IllegalArgumentException("a sweep needs a parameter to vary");
        }
        Set<String> names = new HashSet<>();
        long points = 1;
        for (Axis axis : axes) {
            if (!names.add(axis.name())) {
                throw new IllegalArgumentException(axis.name() + " is swept twice; give all its values in one list");
            }
            points *= axis.values().size();
            if (points > Sweep.MAX_POINTS) {
                throw new IllegalArgumentException(
                        "the grid has more than " + Sweep.MAX_POINTS + " points; split it into several sweeps");
            }
        }
        this.axes = axes;
        this.size = (int) points;
    }

    int size() {
        return size;
    }

    Map<String, Double> parameters(int point) {
        Map<String, Double> parameters = new LinkedHashMap<>();
        int stride = size;
        for (Axis axis : axes) {
            stride /= axis.values().size();
            parameters.put(
                    axis.name(),
                    axis.values().get(point / stride % axis.values().size()));
        }
        return Collections.unmodifiableMap(parameters);
    }
}

package dev.onsager.engine.evolution;

import dev.onsager.engine.span.Basis;
import dev.onsager.engine.span.Coordinates;
import java.util.ArrayList;
import java.util.List;

/** Anderson acceleration of a fixed-point iteration z → F(z): the combination of recent steps with the least residual. */
final class Anderson {
    private static final int DEPTH = 8;

    /** A difference this close to the span of newer ones would only magnify noise. */
    private static final double DEPENDENT = 1e-6;

    /** Newest first. */
    private final List<double[]> images = new ArrayList<>(), residuals = new ArrayList<>();

    double[] next(double[] image, double[] residual) {
        Basis basis = new Basis();
        List<double[]> factor = new ArrayList<>();
        List<double[]> imageChanges = new ArrayList<>();
        images.addFirst(image);
        residuals.addFirst(residual);
        for (int i = 1; i < images.size(); i++) {
            Basis.Split split = basis.split(Coordinates.plus(residuals.get(i - 1), -1, residuals.get(i)), DEPENDENT);
            basis.add(split.direction());
            factor.add(split.column());
            imageChanges.add(Coordinates.plus(images.get(i - 1), -1, images.get(i)));
        }
        if (images.size() > DEPTH) {
            images.removeLast();
            residuals.removeLast();
        }
        return Coordinates.plus(
                image, -1, imageChanges, Coordinates.solve(factor, Coordinates.dots(basis.members(), residual)));
    }

    void forget() {
        images.clear();
        residuals.clear();
    }
}

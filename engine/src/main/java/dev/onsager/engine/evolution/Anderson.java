package dev.onsager.engine.evolution;

import dev.onsager.engine.span.Coordinates;
import java.util.ArrayList;
import java.util.List;

/** Anderson acceleration of a fixed-point iteration y → F(y): the combination of recent steps with the least residual. */
final class Anderson {

    /** A difference this close to the span of newer ones would only magnify noise. */
    private static final double DEPENDENT = 1e-6;

    /** Newest first. */
    private final List<double[]> images = new ArrayList<>(), residuals = new ArrayList<>();

    private final int depth;

    Anderson(int depth) {
        this.depth = depth;
    }

    double[] next(double[] image, double[] residual, double[] weights) {
        LeastSquares fit = new LeastSquares(DEPENDENT);
        List<double[]> imageChanges = new ArrayList<>();
        images.addFirst(image);
        residuals.addFirst(residual);
        for (int i = 1; i < images.size(); i++) {
            fit.add(FixedPoint.times(weights, Coordinates.plus(residuals.get(i - 1), -1, residuals.get(i))));
            imageChanges.add(Coordinates.plus(images.get(i - 1), -1, images.get(i)));
        }
        if (images.size() > depth) {
            images.removeLast();
            residuals.removeLast();
        }
        return Coordinates.plus(image, -1, imageChanges, fit.solve(FixedPoint.times(weights, residual)));
    }

    void forget() {
        images.clear();
        residuals.clear();
    }
}

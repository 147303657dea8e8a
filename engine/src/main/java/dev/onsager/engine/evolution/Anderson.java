package dev.onsager.engine.evolution;

import static org.hipparchus.util.MathArrays.ebeMultiply;
import static org.hipparchus.util.MathArrays.ebeSubtract;

import dev.onsager.kernels.CoordinateList;
import dev.onsager.kernels.CoordinateQr;
import dev.onsager.kernels.Coordinates;
import dev.onsager.kernels.PivotException;
import dev.onsager.kernels.Scratchpad;
import java.util.ArrayList;
import java.util.List;
import org.hipparchus.util.MathArrays;

/** Anderson acceleration of an iteration y → F(y): the combination of recent steps with the least residual. */
final class Anderson {
    /** A difference this close to the span of newer ones would only magnify noise. */
    private static final double DEPENDENT = 1e-6;

    /** Newest first. */
    private final List<double[]> images = new ArrayList<>(), residuals = new ArrayList<>();

    private final Scratchpad pad;
    private final CoordinateQr fit;
    private final CoordinateList imageChanges;

    Anderson(Scratchpad pad) {
        this.pad = pad;
        fit = new CoordinateQr(pad);
        imageChanges = new CoordinateList(pad);
    }

    /** NaN if the residuals overflow. */
    double[] next(double[] image, double[] residual, double[] weights) {
        images.addFirst(image);
        residuals.addFirst(residual);
        if (images.size() > Math.clamp(image.length, 8, 32) + 1) {
            images.removeLast();
            residuals.removeLast();
        }
        fit.truncate(0);
        imageChanges.truncate(0);
        try (var _ = pad.scope()) {
            for (int i = 1; i < images.size(); i++) {
                var _ = fit.append(
                        pad.of(ebeMultiply(weights, ebeSubtract(residuals.get(i - 1), residuals.get(i)))), DEPENDENT);
                imageChanges.add(pad.of(ebeSubtract(images.get(i - 1), images.get(i))));
            }
            Coordinates shares = fit.leastSquares(pad.of(ebeMultiply(weights, residual)), fit.size());
            return pad.of(image).minus(imageChanges.times(shares)).toArray();
        } catch (PivotException _) {
            return MathArrays.scale(Double.NaN, image);
        }
    }

    void forget() {
        images.clear();
        residuals.clear();
    }
}

package dev.onsager.study;

import dev.onsager.script.Numbers;
import java.io.Serializable;
import java.util.Map;

/** One piece of a sweep: a point's prediction, or some of its trials. A {@link Placement} only carries it. */
public final class Task implements Serializable {
    final int point;
    final Map<String, Double> parameters;
    final int first;
    final int count;

    /** The point's saved prediction; empty in the task that computes it. */
    final byte[] prediction;

    Task(int point, Map<String, Double> parameters, int first, int count, byte[] prediction) {
        this.point = point;
        this.parameters = parameters;
        this.first = first;
        this.count = count;
        this.prediction = prediction;
    }

    boolean isPrediction() {
        return first == Unit.PREDICTION;
    }

    /** {@return for instance "n=1000, snr=1.5: trials 8 to 15"} */
    @Override
    public String toString() {
        return Numbers.text(parameters)
                + (isPrediction() ? ": prediction" : ": trials " + first + " to " + (first + count - 1));
    }
}

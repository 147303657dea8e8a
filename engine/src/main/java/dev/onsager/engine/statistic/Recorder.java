package dev.onsager.engine.statistic;

import dev.onsager.engine.graph.Operation;
import dev.onsager.engine.rows.Column;
import dev.onsager.engine.rows.Rows;
import dev.onsager.engine.rows.Workspace;
import java.util.List;

/** Takes the vectors of one correlation or distribution, in one trial or population. */
public interface Recorder {
    static Recorder of(List<Operation.Track> series, Rows rows, Workspace workspace) {
        return series.getFirst().kind() == Operation.Track.Kind.CORRELATION
                ? new InnerProducts(series.size(), rows, workspace)
                : new Quantiles(series.size(), workspace.workers().threads());
    }

    /** The numbers that the first steps of such a series give. Those of one step lie together. */
    static int size(Operation.Track.Kind kind, int steps) {
        return kind == Operation.Track.Kind.CORRELATION ? steps * (steps + 1) / 2 : steps * Quantiles.SIZE;
    }

    void add(int step, Column vector);

    double[] numbers();
}

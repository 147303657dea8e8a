package dev.onsager.cli.report;

import dev.onsager.engine.ArraySink;
import dev.onsager.engine.Run;
import dev.onsager.engine.result.Bounds;
import dev.onsager.engine.result.Bounds.Quantity;
import dev.onsager.engine.result.CouplingError;
import dev.onsager.engine.result.Evolution;
import dev.onsager.engine.result.PredictedTrack;
import dev.onsager.engine.result.Prediction;
import dev.onsager.engine.result.Result;
import dev.onsager.engine.result.Storage;
import dev.onsager.engine.result.Track;
import dev.onsager.study.Axis;
import dev.onsager.study.SweepResult;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Made-up results, whose every number the tests know. */
final class Samples {
    private Samples() {}

    static double[] series(int steps, IntToDoubleFunction value) {
        return IntStream.rangeClosed(1, steps).mapToDouble(value).toArray();
    }

    /** A simulation 1% above its prediction, with errors of 2%. */
    static Track track(double... values) {
        int steps = values.length;
        return new Track(
                new PredictedTrack(values, new double[steps], new double[steps], new boolean[steps], null),
                Arrays.stream(values).map(v -> 1.01 * v).toArray(),
                Arrays.stream(values).map(v -> 0.02 * Math.abs(v)).toArray(),
                0);
    }

    /** A coupled run of an autoregressive process, with one name for its vector and its matrix. */
    static Result run(Map<String, Track> tracks, String name, int steps, long length, double total) {
        Bounds bounds = new Bounds(
                name, Map.of(Quantity.DELTA1, 1.25), Map.of(Quantity.UPPER, "no constants"), null, Set.of(), false);
        return run(tracks, name, steps, length, total, bounds);
    }

    static Result run(Map<String, Track> tracks, String name, int steps, long length, double total, Bounds bounds) {
        double[][] omega = new double[steps][];
        Arrays.setAll(omega, t -> series(t + 1, s -> Math.pow(0.9, t + 1 - s)));
        double[] error = series(steps, _ -> total / Math.sqrt(steps));
        return new Result(
                Map.of("n", (double) length),
                7,
                20,
                Storage.LAZY,
                new Prediction(
                        4096,
                        Map.of(),
                        Map.of(name, new Evolution(omega, new double[steps][0])),
                        List.of(),
                        0,
                        null,
                        null,
                        null),
                tracks,
                Map.of(),
                Map.of(),
                Map.of(name, new CouplingError(length, error, series(steps, _ -> total / 50), total, total / 10, null)),
                bounds,
                List.of("A note on " + name + "."),
                new Result.Seconds(0, 0));
    }

    static Result run(Map<String, Track> tracks, int steps) {
        return run(tracks, "x", steps, 1000, 5);
    }

    static ZSample z(String owner, int rows, int columns) {
        ZSample z = new ZSample();
        Random random = new Random(1);
        var array = new ArraySink.Array(owner, ArraySink.Part.Z, rows, columns);
        for (int column = 0; column < columns; column++) {
            z.accept(array, column, MemorySegment.ofArray(series(rows, _ -> random.nextGaussian())));
        }
        return z;
    }

    /** A sweep whose points fail where the function gives null. */
    static SweepResult sweep(Function<Map<String, Double>, Result> run, Axis... axes) {
        List<Map<String, Double>> grid = List.of(Map.of());
        for (Axis axis : axes) {
            List<Map<String, Double>> longer = new ArrayList<>();
            for (Map<String, Double> point : grid) {
                for (double value : axis.values()) {
                    longer.add(new LinkedHashMap<>(point));
                    longer.getLast().put(axis.name(), value);
                }
            }
            grid = longer;
        }
        List<SweepResult.Point> points = new ArrayList<>();
        for (Map<String, Double> point : grid) {
            Result result = run.apply(point);
            points.add(new SweepResult.Point(point, result, result == null ? "step 3: overflow" : null));
        }
        return new SweepResult(List.of(axes), Run.COUPLE, points);
    }
}

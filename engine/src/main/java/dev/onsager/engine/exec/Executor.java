package dev.onsager.engine.exec;

import dev.onsager.engine.graph.Node;
import dev.onsager.engine.graph.Operation;
import dev.onsager.engine.plan.Plan;
import dev.onsager.engine.plan.Step;
import dev.onsager.engine.rows.Column;
import dev.onsager.engine.rows.Dot;
import dev.onsager.engine.rows.Replicas;
import dev.onsager.engine.rows.Rows;
import dev.onsager.engine.rows.Workspace;
import dev.onsager.engine.saddle.CentredSide;
import dev.onsager.engine.saddle.ConvexSide;
import dev.onsager.engine.saddle.Unsolvable;
import dev.onsager.engine.span.NotFinite;
import dev.onsager.engine.statistic.Recorder;
import dev.onsager.kernels.PivotException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.DoubleConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs a plan under one {@link Interpretation}: as a simulation, on a population of particles, or coupled. */
public final class Executor {
    private final Plan plan;
    private final Interpretation interpretation;
    private final Frame[] frames;
    private final Map<Node, Column> duals = new HashMap<>();
    private final Map<Node, Double> intercepts = new HashMap<>();

    /** For each tracked vector, a sum of squares that is finite only if it is in every process. */
    private final Map<Node, Dot> trackedSquares = new HashMap<>();

    private final Workspace workspace;
    private final Map<String, Recorder> recorders = new LinkedHashMap<>();
    private final @Nullable Diagnosis diagnosis;
    private List<Node> running = List.of();

    private Executor(Plan plan, Interpretation interpretation, Workspace workspace, boolean diagnosing) {
        this.plan = plan;
        this.workspace = workspace;
        this.interpretation = interpretation;
        frames = new Frame[interpretation.processes()];
        Arrays.setAll(frames, _ -> new Frame(interpretation, plan.nodeCount()));
        diagnosis = diagnosing ? new Diagnosis(frames) : null;
    }

    /**
     * Runs a plan once.
     *
     * @param interpretations makes the interpretation; asked again after a NaN, to repeat the run and watch where that
     *     begins
     * @param progress hears the share of the products that is done
     * @param outcome collects the results, before the workspace's memory is returned
     * @throws StepFailure for a numerical failure
     */
    public static <M extends Interpretation, R> R run(
            Plan plan,
            Workspace workspace,
            Supplier<M> interpretations,
            DoubleConsumer progress,
            BiFunction<M, Executor, R> outcome) {
        for (boolean diagnosing = false; ; diagnosing = true) {
            try {
                M interpretation = interpretations.get();
                Plan prelude = interpretation.prelude();
                if (prelude != null) {
                    Executor first = new Executor(prelude, interpretation, workspace, diagnosing);
                    if (!first.execute(share -> progress.accept(share / 2))) {
                        continue;
                    }
                    interpretation.endPrelude(first.scalars());
                }
                Executor executor = new Executor(plan, interpretation, workspace, diagnosing);
                if (executor.execute(prelude == null ? progress : share -> progress.accept((1 + share) / 2))) {
                    return outcome.apply(interpretation, executor);
                }
            } finally {
                workspace.reset();
            }
        }
    }

    /** Each scalar series of the first process. */
    public Map<String, double[]> scalars() {
        Map<String, double[]> series = new LinkedHashMap<>();
        plan.scalarTracks()
                .forEach((name, nodes) -> series.put(
                        name, nodes.stream().mapToDouble(this::scalar).toArray()));
        return series;
    }

    /** The numbers of each correlation and distribution in the first process, by its title. */
    public Map<String, double[]> statistics() {
        Map<String, double[]> numbers = new LinkedHashMap<>();
        recorders.forEach((title, recorder) -> numbers.put(title, recorder.numbers()));
        return numbers;
    }

    public double scalar(Node node) {
        return frames[0].scalar(node);
    }

    /** Returns false if a value was not finite and the run must be repeated to say where. */
    private boolean execute(DoubleConsumer progress) {
        int total = plan.productCount();
        int done = 0;
        List<Node> tracks = new ArrayList<>();
        try {
            for (Step step : plan.steps()) {
                running = step.results();
                execute(step);
                switch (step.node().operation()) {
                    case Operation.Track _ -> tracks.add(step.node());
                    case Operation.Product _, Operation.Saddle _ -> {
                        done += step.node().operation() instanceof Operation.Saddle ? 2 : running.size();
                        progress.accept((double) done / total);
                    }
                    default -> {}
                }
            }
            tracks.stream()
                    .filter(track -> track.input(0).isVector() || interpretation.checksTrackedScalars())
                    .forEach(this::check);
            return true;
        } catch (NotFinite | PivotException | Unsolvable problem) {
            if (diagnosis == null && (!(problem instanceof Unsolvable) || !inputsAreFinite())) {
                return false;
            }
            throw diagnosis == null
                    ? new StepFailure(running.getFirst(), String.valueOf(problem.getMessage()))
                    : diagnosis.explain(tracks, running, problem);
        }
    }

    private boolean inputsAreFinite() {
        return running.getFirst().inputs().stream()
                .allMatch(input ->
                        Double.isFinite(Diagnosis.size(frames[0], input).getAsDouble()));
    }

    private void check(Node track) {
        running = List.of(track);
        Node value = track.input(0);
        NotFinite.check(
                value.isVector()
                        ? Objects.requireNonNull(trackedSquares.get(track)).get()
                        : frames[0].scalar(value));
    }

    private void execute(Step step) {
        Node node = step.node();
        switch (node.operation()) {
            case Operation.Product _ -> multiply(step);
            case Operation.Track _ -> track(node);
            case Operation.Intercept _ -> frames[0].set(node, Objects.requireNonNull(intercepts.get(node.input(0))));
            case Operation.Mean _ -> Arrays.stream(frames).forEach(frame -> frame.queueMean(node));
            default -> {
                for (int process = 0; node.isVector() && process < frames.length; process++) {
                    boolean shared = process > 0 && !node.dependsOnMatrix();
                    frames[process].set(node, shared ? frames[0].vector(node).retain() : vector(step, frames[process]));
                }
            }
        }
        for (Node result : step.results()) {
            if (result.isVector()) {
                interpretation.observe(result, inEachProcess(result));
            }
            if (diagnosis != null) {
                diagnosis.watch(result, step.results().size() == 1 ? step.reads() : result.inputs());
            }
        }
        for (Frame frame : frames) {
            step.frees().forEach(frame::free);
        }
    }

    private void multiply(Step step) {
        List<Column[]> operands = step.reads().stream().map(this::inEachProcess).toList();
        operands.forEach(operand -> Arrays.stream(operand).forEach(Column::retain));
        // An operand that is freed before its pass needs no memory of its own.
        for (Frame frame : frames) {
            step.frees().forEach(frame::free);
        }
        List<Column[]> results = interpretation.products(step.results(), operands, frames[0]::scalar);
        for (int i = 0; i < results.size(); i++) {
            for (int process = 0; process < frames.length; process++) {
                frames[process].set(step.results().get(i), results.get(i)[process]);
            }
        }
    }

    private Column vector(Step step, Frame frame) {
        Node node = step.node();
        Rows rows = interpretation.rows(node.length());
        return switch (node.operation()) {
            case Operation.Draw draw -> interpretation.draw(node, draw);
            case Operation.Loaded loaded -> rows.generate(interpretation.loaded(loaded.entries()));
            case Operation.Whole whole ->
                Replicas.apply(
                        node.length(), node.inputs().stream().map(frame::vector).toList(), whole.function());
            case Operation.Saddle saddle -> saddle(node, saddle, frame);
            case Operation.Resolvent resolvent -> resolve(node, resolvent, frame);
            case Operation.Dual _ -> Objects.requireNonNull(duals.remove(node.input(0)));
            default -> frame.entrywise(step);
        };
    }

    private Column resolve(Node node, Operation.Resolvent resolvent, Frame frame) {
        try (ConvexSide side = Sides.bind(
                plan, frame, resolvent.side(), resolvent.ofLoss(), interpretation.rows(node.length()), node.length())) {
            Column solution = side.resolve(frame.vector(node.input(0)), resolvent.weight(), 0);
            noteIntercept(node, side);
            return solution;
        }
    }

    private void noteIntercept(Node node, ConvexSide side) {
        if (side instanceof CentredSide centred) {
            intercepts.put(node, centred.intercept());
        }
    }

    private Column saddle(Node node, Operation.Saddle saddle, Frame frame) {
        long rows = saddle.direction().rows(), columns = saddle.direction().columns();

        try (ConvexSide rowSide = Sides.bind(plan, frame, saddle.rowSide(), true, interpretation.rows(rows), rows);
                ConvexSide columnSide =
                        Sides.bind(plan, frame, saddle.columnSide(), false, interpretation.rows(columns), columns)) {
            rowSide.requireConvex();
            columnSide.requireConvex();
            Column[] solution = interpretation.saddle(node, saddle.direction(), rowSide, columnSide);
            noteIntercept(node, rowSide);
            if (plan.nodesOf(Operation.Dual.class).stream()
                    .anyMatch(dual -> dual.input(0).equals(node))) {
                duals.put(node, solution[0]);
            } else {
                solution[0].release();
            }
            return solution[1];
        }
    }

    private void track(Node track) {
        Node value = track.input(0);
        Operation.Track entry = (Operation.Track) track.operation();
        if (entry.isStatistic()) {
            Column vector = frames[0].vector(value);
            trackedSquares.put(track, vector.rows().dot(vector, vector));
            recorders
                    .computeIfAbsent(
                            entry.title(),
                            title -> Recorder.of(
                                    Objects.requireNonNull(plan.statistics().get(title)), vector.rows(), workspace))
                    .add(entry.position(), vector);
        } else if (value.isVector()) {
            trackedSquares.put(track, interpretation.track(entry, inEachProcess(value)));
        }
    }

    private Column[] inEachProcess(Node node) {
        Column[] columns = new Column[frames.length];
        Arrays.setAll(columns, process -> frames[process].vector(node));
        return columns;
    }
}

package dev.onsager.engine.exec;

import dev.onsager.engine.graph.Node;
import dev.onsager.engine.rows.Dot;
import dev.onsager.engine.saddle.Unsolvable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleSupplier;

/**
 * Traces a NaN or an overflow back to the operation that made it. Ordinary runs check only what reaches a product or a
 * track; a run that fails is repeated, bit for bit, with every value watched.
 */
final class Diagnosis {
    private final Frame[] frames;
    private final Map<Node, List<DoubleSupplier>> sizes = new HashMap<>();
    private final Map<Node, List<Node>> reads = new HashMap<>();

    Diagnosis(Frame[] frames) {
        this.frames = frames;
    }

    /** A scalar's value, or a vector's squared norm, to be asked for later. */
    static DoubleSupplier size(Frame frame, Node node) {
        if (!node.isVector()) {
            return () -> frame.scalar(node);
        }
        Dot square = frame.vector(node).rows().dot(frame.vector(node), frame.vector(node));
        return () -> square.get();
    }

    void watch(Node node, List<Node> itsReads) {
        List<DoubleSupplier> inProcesses = new ArrayList<>();
        for (Frame frame : frames) {
            inProcesses.add(size(frame, node));
        }
        sizes.put(node, inProcesses);
        reads.put(node, itsReads);
    }

    /** Blames the first bad track, or else the operation that was running. */
    StepFailure explain(List<Node> tracks, List<Node> batch, RuntimeException problem) {
        Node running = batch.stream()
                .filter(node -> cause(node).isPresent())
                .findFirst()
                .orElse(batch.getFirst());
        Node node = tracks.stream()
                .filter(track -> isBad(track.input(0)))
                .findFirst()
                .orElse(running);
        for (Optional<Node> cause = cause(node); cause.isPresent(); cause = cause(node)) {
            node = cause.get();
        }
        if (node.equals(running) && problem instanceof Unsolvable) {
            return new StepFailure(node, String.valueOf(problem.getMessage()));
        }
        if (Double.isNaN(size(node))) {
            return new StepFailure(node, node.describe() + " gave NaN, from an argument outside its domain");
        }
        return new StepFailure(
                node,
                node.describe() + " overflowed, or passed 1e154 in norm: the method diverges, or divides by zero");
    }

    /** The latest bad value that a node read. An earlier one is more likely to be in a branch that was not selected. */
    private Optional<Node> cause(Node node) {
        return reads.getOrDefault(node, node.inputs()).stream()
                .filter(read -> !read.inputs().isEmpty() && isBad(read))
                .max(Node.IN_ORDER);
    }

    private boolean isBad(Node node) {
        return !Double.isFinite(size(node));
    }

    private double size(Node node) {
        return sizes.getOrDefault(node, List.of()).stream()
                .mapToDouble(size -> Math.abs(size.getAsDouble()))
                .max()
                .orElse(0);
    }
}

package dev.onsager.engine.evolution;

import dev.onsager.engine.plan.Space;
import dev.onsager.engine.rows.Workspace;
import dev.onsager.engine.span.Span;
import dev.onsager.kernels.CoordinateList;
import dev.onsager.kernels.Coordinates;
import dev.onsager.kernels.GrowingQr;
import dev.onsager.kernels.RandomStream;
import dev.onsager.kernels.Scratchpad;
import dev.onsager.kernels.SobolColumn;
import dev.onsager.kernels.Source;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * One population's rows for one vector length. They are scrambled Sobol points; or, where a function looks across
 * entries, pseudo-random replicas of the true length, since neighbouring Sobol points are not independent.
 */
final class Particles {
    private final Space space;
    private final Span span;
    private final SplittableRandom random;
    private final List<Source> gaussians = new ArrayList<>();
    private @Nullable Source rowChoice;
    private int dimensions;
    private final Scratchpad pad;
    private final CoordinateList lean;

    Particles(Workspace workspace, Space space, long count, boolean linear, SplittableRandom random) {
        pad = workspace.pad();
        this.space = space;
        this.random = random;
        lean = new CoordinateList(pad);
        span = new Span(workspace, layout(space, count, linear), this::gaussian, true);
        var _ = span.absorb(List.of(span.rows().constant(1)));
    }

    /** The span holds the constant, the operands, the matched draws and the products' Gaussian columns. */
    static Span.Layout layout(Space space, long count, boolean linear) {
        long rows = space.separable() ? count : Math.ceilDiv(count, space.length()) * space.length();
        int gaussians = space.draws(!linear) + space.results();
        return new Span.Layout(
                new GrowingQr.Shape(rows, 1 + space.operands(), gaussians, gaussians),
                space.operands(),
                space.mostOperands(),
                space.mostResults(),
                6L * space.operands());
    }

    Span span() {
        return span;
    }

    double count() {
        return (double) span.rows().length();
    }

    /**
     * A Gaussian column of mean square exactly 1, orthogonal to the constant and to all earlier operands and Gaussian
     * columns. This matching of moments makes linear programs exact, and keeps noise in b from growing as Σ
     * degenerates.
     */
    Coordinates matchedGaussian() {
        return pad.unit(span.fresh().size() - 1, Math.sqrt(count()));
    }

    /** A matched Gaussian column, with the overlaps that {@link #leanTowards} has asked for. */
    Coordinates leaning(Coordinates gaussian) {
        return gaussian.plus(lean.last());
    }

    /** Gives later Gaussian columns the overlap with a vector that they would have by chance in a real run. */
    void leanTowards(Coordinates vector, int sign) {
        double overlap = Fluctuations.chanceOverlap(space.length());
        lean.setLast(lean.last().plus(sign * overlap * Math.sqrt(count()) / vector.norm(), vector));
    }

    Source uniforms() {
        return next(false);
    }

    /** A particle takes the same row of every loaded vector; a replica takes them all. */
    Source loaded(MemorySegment entries) {
        if (rowChoice == null && space.separable()) {
            rowChoice = uniforms();
        }
        Source choice = rowChoice;
        return (scratch, first, out, count) -> {
            if (choice != null) {
                choice.write(scratch, first, out, count);
            }
            for (int i = 0; i < count; i++) {
                long row = choice == null ? first + i : (long) (out.get(i) * (double) space.length());
                out.set(i, entries.getAtIndex(ValueLayout.JAVA_DOUBLE_UNALIGNED, row % space.length()));
            }
        };
    }

    private Source gaussian(int index) {
        while (gaussians.size() <= index) {
            gaussians.add(next(true));
        }
        return gaussians.get(index);
    }

    private Source next(boolean normal) {
        if (space.separable() && dimensions < Sobol.DIMENSIONS) {
            SobolColumn column = new SobolColumn(Sobol.directions(dimensions++), random);
            return normal ? column::normals : column::uniforms;
        }
        RandomStream stream = new RandomStream(random.nextLong(), -1, 0);
        return normal ? stream::normals : stream::uniforms;
    }
}

package dev.onsager.engine.evolution;

import dev.onsager.engine.plan.Recall;
import dev.onsager.engine.plan.Space;
import dev.onsager.engine.rows.Column;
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
    /** Matching a draw takes a pass over all earlier columns, so it stops once the draws far outnumber the products. */
    private static final int MOST_MATCHED_DRAWS = 256, FIRST_DRAWS = 16;

    private final Space space;
    private final Span span;
    private final SplittableRandom random;
    private final List<Source> gaussians = new ArrayList<>(), reusedUniforms = new ArrayList<>();
    private final List<Integer> gaussianPlaces = new ArrayList<>();
    private @Nullable Source rowChoice;
    private int dimensions, drawsToMatch;
    private final Scratchpad pad;
    private final CoordinateList lean;

    /** How many of the span's first directions stay for good, and how many the queued vectors lie in. */
    private int lasting = 1, queued;

    Particles(Workspace workspace, Space space, Span.Layout layout, boolean linear, SplittableRandom random) {
        pad = workspace.pad();
        this.space = space;
        this.random = random;
        lean = new CoordinateList(pad);
        drawsToMatch = matchedDraws(space, linear);
        span = new Span(workspace, layout, this::gaussian, true);
        var _ = span.absorb(List.of(span.rows().constant(1)));
    }

    /** The span holds the constant, the operands, the matched draws and the products' Gaussian columns. */
    static Span.Layout layout(Space space, long count, boolean linear, @Nullable Recall recall) {
        long rows = space.separable() ? count : Math.ceilDiv(count, space.length()) * space.length();
        if (recall != null) {
            Recall.Breadth breadth = recall.breadth(space);
            int gaussians = linear ? breadth.sources() : breadth.normals();
            // The operands that came before the last Gaussian column stay as well.
            int operands = Math.min(
                    space.operands(), gaussians + space.mostOperands() + RecalledPast.directions(breadth.operands()));
            return new Span.Layout(
                    new GrowingQr.Shape(rows, 1 + operands, gaussians, gaussians), 0, space.mostOperands(), 0, 0);
        }
        int gaussians = matchedDraws(space, linear) + space.results();
        return new Span.Layout(
                new GrowingQr.Shape(rows, 1 + space.operands(), gaussians, gaussians),
                space.operands(),
                space.mostOperands(),
                space.mostResults(),
                6L * space.operands());
    }

    /** The draws that a past which forgets nothing gives a matched Gaussian column. */
    static int matchedDraws(Space space, boolean linear) {
        int draws = space.draws(!linear);
        return draws <= MOST_MATCHED_DRAWS + space.operands() + space.results() ? draws : FIRST_DRAWS;
    }

    long length() {
        return space.length();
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
        lasting = span.fresh().size();
        gaussianPlaces.add(lasting - 1);
        return pad.unit(lasting - 1, Math.sqrt(count()));
    }

    /** Where the matched Gaussian columns are in the span. */
    List<Integer> gaussianPlaces() {
        return gaussianPlaces;
    }

    Column newNormalDraw() {
        return drawsToMatch-- > 0 ? realise(matchedGaussian()) : span.rows().generate(next(true));
    }

    Column realise(Coordinates vector) {
        queued = Math.max(queued, vector.size());
        return span.realise(vector);
    }

    /** The first directions of the span, up to the last Gaussian column, which are never forgotten. */
    int lasting() {
        return lasting;
    }

    /** Those, and the directions that the next pass will read. */
    int inUse() {
        return Math.max(lasting, queued);
    }

    /** Forgets the later directions. A pass must follow. */
    void keepFirst(int directions) {
        span.keepFirst(directions);
        queued = 0;
    }

    /** Forgets all but the lasting directions and these vectors, and returns their new coordinates. */
    List<Coordinates> keepOnly(List<Coordinates> vectors) {
        List<Column> columns = vectors.stream().map(span::realise).toList();
        span.rows().flush();
        keepFirst(lasting);
        return columns.isEmpty() ? List.of() : span.absorb(columns);
    }

    /** A matched Gaussian column, with the overlaps that {@link #leanTowards} has asked for. */
    Coordinates leaning(Coordinates gaussian) {
        return gaussian.plus(lean.last());
    }

    /** Gives later Gaussian columns the overlap with a vector that they would have by chance in a real run. */
    void leanTowards(Coordinates vector, int sign) {
        lasting = Math.max(lasting, vector.size());
        double overlap = Fluctuations.chanceOverlap(space.length());
        lean.setLast(lean.last().plus(sign * overlap * Math.sqrt(count()) / vector.norm(), vector));
    }

    Source uniforms() {
        return next(false);
    }

    /** The same numbers whenever it is asked for the same column. */
    Source uniforms(int column) {
        while (reusedUniforms.size() <= column) {
            reusedUniforms.add(uniforms());
        }
        return reusedUniforms.get(column);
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

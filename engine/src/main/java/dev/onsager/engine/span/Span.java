package dev.onsager.engine.span;

import dev.onsager.engine.rows.Column;
import dev.onsager.engine.rows.Held;
import dev.onsager.engine.rows.Rows;
import dev.onsager.engine.rows.Source;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The span of the long vectors that a run has met, with an orthonormal basis. It turns a vector into coordinates and
 * back. The lazy matrix, the coupling and the state evolution are then algebra on short arrays, and nothing that lies in
 * the span is stored twice.
 */
public final class Span {
    /** A remainder below this share of a vector is rounding error, and no new direction. */
    public static final double NEGLIGIBLE = 0x1p-48;

    /** A span that takes no more vectors than this keeps no anchors, which would cost a large run a column each. */
    public static final int SHORT_RUN = 12;

    /** The squares of shorter remainders lose digits to underflow, so a vector anywhere near this is scaled up first. */
    private static final double SMALLEST = 1e-140, TINY = SMALLEST / NEGLIGIBLE;

    /**
     * One pass gives a remainder's squared length by Pythagoras. If that is the share s of the vector's, the coordinates
     * are right to ε/√s; below this share, the remainder is formed and measured in a further pass.
     */
    private static final double RESOLVED = 1e-6;

    /** The error of that squared length, as a share of the vector's. */
    private static final double ROUNDING = 1e-14;

    /**
     * A standard Gaussian vector that is independent of all that came before.
     *
     * @param newDirection the place of the basis vector that it added; −1 if the span was already everything
     */
    public record Fresh(double[] coordinates, int newDirection) {}

    /** A vector on its way in: the coordinates found so far, and what is left of it. */
    private static final class Candidate {
        double[] coordinates = {};

        @Nullable
        Column rest;

        /** Set for a Gaussian vector until it is first projected. */
        @Nullable
        Source source;

        int sizeBefore;
    }

    private final Rows rows;
    private final Store store;
    private final IntFunction<Source> noise;
    private final int spareCount;
    private final boolean regenerate;

    /** Gaussian vectors taken in ahead of need, which saves them a sweep of their own. They are the last columns. */
    private final Deque<Candidate> spares = new ArrayDeque<>();

    private final Anchor[] anchors = {new Anchor(), new Anchor()};
    private int absorbed;
    private int freshUsed;

    /**
     * Creates an empty span.
     *
     * @param noise the source of each fresh Gaussian vector, by its number
     * @param spareCount how many of them usually follow an absorbed vector
     * @param regenerate whether to generate them again for each sweep instead of keeping them; the bits are the same
     */
    public Span(Rows rows, IntFunction<Source> noise, int spareCount, boolean regenerate) {
        this.rows = rows;
        this.noise = noise;
        this.spareCount = spareCount;
        this.regenerate = regenerate;
        store = new Store(rows);
    }

    public Rows rows() {
        return rows;
    }

    /** Extends the span by a vector, and returns its coordinates. */
    public double[] absorb(Column vector) {
        return absorbAll(vector)[0];
    }

    /** Does so for two vectors that may be very close; their difference goes in, so that nothing cancels. */
    public double[][] absorb(Column first, Column second) {
        if (first.equals(second)) {
            double[] coordinates = absorb(first);
            return new double[][] {coordinates, coordinates};
        }
        try (Held difference = new Held(rows.sum(1, second, -1, first))) {
            double[][] both = absorbAll(first, difference.get());
            return new double[][] {both[0], Coordinates.plus(both[0], 1, both[1])};
        }
    }

    public Fresh fresh() {
        if (spares.isEmpty()) {
            takeIn(List.of(), Math.max(1, spareCount));
        }
        Candidate next = spares.remove();
        freshUsed++;
        int sizeAfter = spares.isEmpty() ? store.size() : spares.element().sizeBefore;
        return new Fresh(next.coordinates, sizeAfter > next.sizeBefore ? sizeAfter - 1 : -1);
    }

    /** Queues the vectors that have these coordinates. */
    public Column[] realise(double[]... coordinates) {
        return store.realise(coordinates);
    }

    /**
     * Measures a vector without extending the span, and releases it.
     *
     * @return the coordinates of its projection, followed by its squared length
     */
    public double[] project(Column vector) {
        return store.measure(vector)[0];
    }

    private double[][] absorbAll(Column... vectors) {
        List<Column> offsets = new ArrayList<>();
        for (int i = 0; i < vectors.length; i++) {
            offsets.add(anchors[i].offset(vectors[i]));
        }
        List<Candidate> taken = takeIn(offsets, spareCount);
        double[][] coordinates = new double[vectors.length][];
        Arrays.setAll(coordinates, i -> Coordinates.plus(taken.get(i).coordinates, 1, anchors[i].coordinates()));
        if (anchors[0].dwarfs(coordinates[0])) {
            Arrays.stream(anchors).forEach(Anchor::drop);
            return absorbAll(vectors);
        }
        double largest = Coordinates.norm(coordinates[0]) < TINY
                ? rows.statistics(vectors[0]).largestMagnitude()
                : 0;
        if (largest > 0) {
            return absorbScaled(vectors, Math.scalb(1.0, Math.getExponent(largest)));
        }
        absorbed++;
        for (int i = 0; absorbed > SHORT_RUN && i < vectors.length; i++) {
            if (taken.get(i).coordinates.length > taken.get(i).sizeBefore) {
                anchors[i].follow(vectors[i], coordinates[i]);
            }
        }
        return coordinates;
    }

    /** The second of two vectors may be far larger than the first, so each has a turn of its own. */
    private double[][] absorbScaled(Column[] vectors, double unit) {
        try (Held scaled = new Held(rows.affine(0, 1 / unit, vectors[0]))) {
            double[] first = Coordinates.times(unit, absorb(scaled.get()));
            return vectors.length == 1 ? new double[][] {first} : new double[][] {first, absorb(vectors[1])};
        }
    }

    private List<Candidate> takeIn(List<Column> vectors, int gaussians) {
        if (!spares.isEmpty()) {
            store.truncate(spares.element().sizeBefore);
            spares.clear();
        }
        store.realise();
        List<Candidate> all = new ArrayList<>();
        for (int i = 0; i < vectors.size() + gaussians; i++) {
            Candidate candidate = new Candidate();
            all.add(candidate);
            if (i < vectors.size()) {
                candidate.rest = vectors.get(i);
            } else {
                candidate.source = noise.apply(freshUsed + spares.size());
                candidate.rest = regenerate ? null : rows.generate(candidate.source);
                spares.add(candidate);
            }
        }
        double[] floors = new double[all.size()];
        for (int done = 0; done < all.size(); ) {
            done = round(all, done, vectors.size(), floors);
        }
        return all;
    }

    /** Measures the candidates from {@code first} on, accepts those that one pass resolves, and returns the next. */
    private int round(List<Candidate> all, int first, int operands, double[] floors) {
        List<Candidate> waiting = all.subList(first, all.size());
        int known = store.size();
        double[][] measured = store.measure(waiting.stream().map(this::column).toArray(Column[]::new));
        if (floors[first] == 0) {
            setFloors(floors, measured, known, operands);
        }
        int[] accepted = new int[waiting.size()];
        double resolution = 1;
        for (int i = 0; i < waiting.size(); i++) {
            Candidate candidate = waiting.get(i);
            double[] along = alongAll(measured[i], known, accepted);
            double square = measured[i][known + i];
            double rest = square - Coordinates.dot(along, along);
            boolean nearlyOrthogonal = rest == square || (candidate.source != null && rest > square / 2);
            boolean resolved = nearlyOrthogonal || rest * resolution > RESOLVED * square;
            if (!resolved && Math.abs(rest) + ROUNDING * square / resolution > floors[first + i]) {
                projectAgain(
                        waiting.subList(i, waiting.size()),
                        Arrays.copyOfRange(measured, i, measured.length),
                        known,
                        accepted);
                return first + i;
            }
            candidate.sizeBefore = store.size();
            if (resolved && rest > floors[first + i] && store.size() < rows.length()) {
                along = Coordinates.append(along, Math.sqrt(rest));
                accepted[store.size() - known] = i;
                store.add(candidate.rest, candidate.source, nearlyOrthogonal, along);
                resolution *= rest / square;
            }
            candidate.coordinates = Coordinates.plus(candidate.coordinates, 1, along);
            if (candidate.rest != null) {
                candidate.rest.release();
            }
        }
        return all.size();
    }

    /** The squared remainders that count as zero. Two operands share theirs, as the second is only a difference. */
    private void setFloors(double[] floors, double[][] measured, int known, int operands) {
        double largest = Coordinates.dot(anchors[0].coordinates(), anchors[0].coordinates());
        for (int i = 0; i < floors.length; i++) {
            double square = NotFinite.check(measured[i][known + i]);
            largest = i < operands ? Math.max(largest, square) : square;
            floors[i] = Math.max(NEGLIGIBLE * NEGLIGIBLE * largest, SMALLEST * SMALLEST);
        }
    }

    /** A candidate's coordinates along the old basis and along the directions accepted in this round. */
    private double[] alongAll(double[] measured, int known, int[] accepted) {
        double[] along = Arrays.copyOf(measured, store.size());
        for (int j = known; j < along.length; j++) {
            along[j] = measured[known + accepted[j - known]];
        }
        Coordinates.solveTransposed(store.factor(), known, along.length, along);
        return along;
    }

    /** Subtracts their projections from the first candidate, and from each later one that is not Gaussian. */
    private void projectAgain(List<Candidate> candidates, double[][] measured, int known, int[] accepted) {
        int count = 1;
        while (count < candidates.size() && candidates.get(count).source == null) {
            count++;
        }
        double[][] along = new double[count][];
        Arrays.setAll(along, i -> alongAll(measured[i], known, accepted));
        Column[] projections = store.realise(along);
        for (int i = 0; i < count; i++) {
            Candidate candidate = candidates.get(i);
            Column whole = candidate.rest == null ? column(candidate) : candidate.rest;
            candidate.rest = rows.sum(1, whole, -1, projections[i]);
            candidate.source = null;
            candidate.coordinates = Coordinates.plus(candidate.coordinates, 1, along[i]);
            whole.release();
            projections[i].release();
        }
    }

    private Column column(Candidate candidate) {
        return candidate.rest != null
                ? candidate.rest.retain()
                : rows.generate(Objects.requireNonNull(candidate.source));
    }
}

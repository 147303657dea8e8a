package dev.onsager.engine.graph;

import dev.onsager.engine.matrix.Direction;
import dev.onsager.kernels.Entrywise;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** What a {@link Node} does with its inputs. */
public sealed interface Operation {
    record Constant(double value) implements Operation {}

    /** The argument of a function that is being differentiated or minimised. */
    record Variable() implements Operation {}

    /** A vector whose entries all equal one scalar. */
    record Spread() implements Operation {}

    record Draw(Law law, double probability, int stream) implements Operation {}

    record Loaded(MemorySegment entries) implements Operation {}

    record Apply(Entrywise function) implements Operation {}

    record Mean() implements Operation {}

    /** {@code rearranges} says that it only moves entries, as roll and sort do, and so increases no distance. */
    record Whole(String name, BiConsumer<List<MemorySegment>, MemorySegment> function, boolean rearranges)
            implements Operation {}

    /** {@code measured} is null unless the run measures the Onsager term. */
    record Product(
            Direction direction, boolean debiased, @Nullable Measured measured) implements Operation {}

    /**
     * An Onsager term that is the sum of each coefficient times the operand of the product at the same place.
     *
     * @param besidePlain whether the operand also depends on a plain product, whose memory term stays
     */
    record Measured(List<Node> products, List<Node> coefficients, boolean besidePlain) {}

    /** The v of a saddle update. Its inputs are what its two sides capture. */
    record Saddle(Direction direction, Side rowSide, Side columnSide) implements Operation {}

    /** The u of the saddle update that is its input. */
    record Dual() implements Operation {}

    /** The scalar intercept that its input, a saddle update or a resolvent, has fitted. */
    record Intercept() implements Operation {}

    /** The x with ∇φ(x) + weight·x = m. Its inputs are m, and what the side captures. */
    record Resolvent(Side side, boolean ofLoss, double weight) implements Operation {}

    /**
     * Appends its input to a series, at place {@code position}.
     *
     * @param witness for a statistic, a mean of the input that only a prediction computes. It shows what the particles
     * must resolve, and where they do not, the statistic is withheld with it
     */
    record Track(
            Kind kind, String name, int position, @Nullable Node witness) implements Operation {
        /** What is reported: the values themselves, or a statistic of vectors. */
        public enum Kind {
            TRACK,
            CORRELATION,
            DISTRIBUTION;

            /** For instance "correlation C". It tells series of different kinds apart. */
            public String title(String name) {
                return name().toLowerCase(Locale.ROOT) + " " + name;
            }
        }

        public String title() {
            return kind.title(name);
        }

        public boolean isStatistic() {
            return kind != Kind.TRACK;
        }
    }
}

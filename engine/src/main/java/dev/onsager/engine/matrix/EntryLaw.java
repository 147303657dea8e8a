package dev.onsager.engine.matrix;

import dev.onsager.kernels.Entrywise;
import dev.onsager.kernels.Panel;
import dev.onsager.kernels.RandomStream;
import dev.onsager.kernels.Scratch;
import dev.onsager.kernels.Source;
import dev.onsager.kernels.Strip;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The law of a matrix's entries: an entrywise formula of independent draws, evaluated a block at a time. */
public final class EntryLaw {
    /** The blocks of a short formula stay in the first-level cache. */
    static final int BLOCK = 512;

    /** One value of the formula. */
    public sealed interface Term {}

    public record Constant(double value) implements Term {}

    /** A standard normal draw, or one that is uniform on (0, 1). */
    public record Draw(boolean normal) implements Term {}

    /** A function of the terms at some earlier places. */
    public record Apply(Entrywise function, List<Integer> arguments) implements Term {}

    /** One thread's values of each term. */
    final class Blocks {
        private final Strip[] strips = new Strip[terms.size()];
        private final Panel[] arguments = new Panel[terms.size()];

        Blocks() {
            // The extra cache line keeps the blocks out of each other's cache sets.
            long stride = BLOCK + 8;
            MemorySegment memory = Arena.ofAuto().allocate(terms.size() * stride * Double.BYTES, 64);
            for (int i = 0; i < strips.length; i++) {
                strips[i] = new Strip().at(memory, i * stride);
                Panel panel = new Panel();
                arguments[i] = panel;
                switch (terms.get(i)) {
                    case Constant(double value) -> strips[i].fill(BLOCK, value);
                    case Apply apply -> apply.arguments().forEach(place -> panel.add(memory, place * stride));
                    case Draw _ -> {}
                }
            }
        }

        /** Evaluates some terms in order, and returns the last. Those that have a source are taken from it. */
        Strip evaluate(int[] places, @Nullable Source[] sources, Scratch scratch, long first, int count) {
            for (int place : places) {
                Source source = sources[place];
                if (source != null) {
                    source.write(scratch, first, strips[place], count);
                } else if (terms.get(place) instanceof Apply apply) {
                    apply.function().apply(scratch, arguments[place], strips[place], count);
                }
            }
            return strips[places[places.length - 1]];
        }
    }

    final List<Term> terms;

    /** The last term is the entry. */
    public EntryLaw(List<Term> terms) {
        this.terms = List.copyOf(terms);
    }

    /** A source for each term that is a draw, from the stream with its place. */
    @Nullable
    Source[] draws(IntFunction<RandomStream> streams) {
        @Nullable Source[] draws = new Source[terms.size()];
        for (int i = 0; i < draws.length; i++) {
            if (terms.get(i) instanceof Draw(boolean normal)) {
                RandomStream stream = streams.apply(i);
                draws[i] = normal ? stream : stream::uniforms;
            }
        }
        return draws;
    }

    /** Endless entries. */
    Source source(IntFunction<RandomStream> streams) {
        @Nullable Source[] draws = draws(streams);
        int[] all = IntStream.range(0, draws.length).toArray();
        // Each thread has a scratch of its own.
        Map<Scratch, Blocks> ofThreads = new ConcurrentHashMap<>();
        Function<Scratch, Blocks> newBlocks = _ -> new Blocks();
        return (scratch, first, out, count) -> {
            Blocks blocks = ofThreads.computeIfAbsent(scratch, newBlocks);
            for (int done = 0; done < count; done += BLOCK) {
                int length = Math.min(BLOCK, count - done);
                out.copyFrom(done, blocks.evaluate(all, draws, scratch, first + done, length), length);
            }
        };
    }
}

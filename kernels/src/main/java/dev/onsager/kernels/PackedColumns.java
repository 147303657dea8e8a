package dev.onsager.kernels;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Long columns in panels. Within a panel, a tile of rows of all its columns lies together, so a pass reads memory in
 * order however many columns there are. With few columns, a tile is a whole part. Padding rows hold 0.
 */
final class PackedColumns extends ColumnStore {
    static final int MAX_PARTS = 64, MAX_BLOCK_ROWS = 1024;

    /** A block of this many doubles stays in the second-level cache. */
    private static final int CACHED_DOUBLES = 48 << 10;

    /**
     * Processors with sixteen registers mostly have too small a second-level cache for a block of many columns. They do
     * better on the longest tiles, whose columns they stream.
     */
    private static final int LEAST_TILE_ROWS = Lanes.MANY_REGISTERS ? 256 : MAX_BLOCK_ROWS;

    private static final int WIDEST_PANEL = 32;

    /** Up to this many columns, the processor follows each as a stream of its own. */
    private static final int FEW = 48;

    private static final long LEAST_PIECE_BYTES = 32L << 20;

    /** One segment for each part of the rows. */
    private record Panel(int firstSlot, int width, MemorySegment[] parts) {}

    private final Workers workers;
    private final SegmentAllocator allocator;
    private final boolean few;
    private final long rows, partRows;
    private final int tileRows, tilesPerPart, expectedSlots;
    private final List<Panel> panelOfSlot = new ArrayList<>();
    private final Tile from = new Tile(), to = new Tile();
    private final BitSet used = new BitSet();
    private final List<@Nullable Source> sources = new ArrayList<>();

    /** The tiles depend on all the expected columns, stored or not, so that storing fewer changes no bit. */
    PackedColumns(Workers workers, SegmentAllocator allocator, long rows, int expectedColumns, int expectedSlots) {
        this.workers = workers;
        this.allocator = allocator;
        this.rows = rows;
        this.expectedSlots = expectedSlots;
        few = expectedColumns <= FEW;
        partRows = partRows(rows);
        tilesPerPart = tilesPerPart(rows, expectedColumns);
        tileRows = Tiles.padded(Math.ceilDiv(partRows, tilesPerPart));
    }

    static long bytesPerSlot(long rows, int expectedColumns) {
        long tiles = tilesPerPart(rows, expectedColumns);
        return Math.ceilDiv(rows, partRows(rows))
                * tiles
                * (Tiles.padded(Math.ceilDiv(partRows(rows), tiles)) + 8L)
                * Double.BYTES;
    }

    private static long partRows(long rows) {
        long parts = rows > MAX_BLOCK_ROWS ? Math.clamp(Long.highestOneBit(rows / MAX_BLOCK_ROWS), 2, MAX_PARTS) : 1;
        return Math.ceilDiv(rows, parts * Tiles.ROWS) * Tiles.ROWS;
    }

    private static int tilesPerPart(long rows, int expectedColumns) {
        if (expectedColumns <= FEW) {
            return 1;
        }
        int most = Math.clamp(
                Integer.highestOneBit(CACHED_DOUBLES / Math.max(1, expectedColumns)), LEAST_TILE_ROWS, MAX_BLOCK_ROWS);
        return Math.toIntExact(Math.ceilDiv(partRows(rows), most));
    }

    /** Adds a column with unspecified entries, or one that a source generates whenever it is read. */
    void add(@Nullable Source source, boolean stored) {
        sources.add(source);
        add(stored ? freeSlot() : UNSTORED);
    }

    @Override
    void remove(int column) {
        int free = slot(column);
        // Later columns close the gap, since tiles are slow on short runs of slots.
        for (int later = column + 1; free != UNSTORED && !few && later < size(); later++) {
            if (slot(later) > free) {
                int next = slot(later);
                move(next, free);
                setSlot(later, free);
                free = next;
            }
        }
        if (free != UNSTORED) {
            used.clear(free);
        }
        sources.remove(column);
        super.remove(column);
    }

    @Override
    Source source(int column) {
        return Objects.requireNonNull(sources.get(column));
    }

    @Override
    void materialise(int column) {
        setSlot(column, freeSlot());
    }

    @Override
    long rows() {
        return rows;
    }

    @Override
    long partRows() {
        return partRows;
    }

    @Override
    int tileRows() {
        return tileRows;
    }

    @Override
    int blockRows(int columns, boolean streamed) {
        if (few) {
            return Tiles.padded(Math.ceilDiv(partRows, Math.ceilDiv(partRows, MAX_BLOCK_ROWS)));
        }
        return tileRows * Math.clamp(CACHED_DOUBLES / Math.max(1, columns) / tileRows, 1, MAX_BLOCK_ROWS / tileRows);
    }

    @Override
    boolean streams(int width) {
        return few;
    }

    @Override
    boolean hasLongColumns() {
        return LEAST_TILE_ROWS == MAX_BLOCK_ROWS;
    }

    @Override
    int usedRows(int slot, int count) {
        return Tiles.padded(count);
    }

    @Override
    int panelEnd(int slot) {
        Panel panel = panelOfSlot.get(slot);
        return panel.firstSlot + panel.width;
    }

    @Override
    Tile locate(int slot, int part, long row, Tile tile) {
        Panel panel = panelOfSlot.get(slot);

        long index = few ? 0 : (int) row / tileRows;
        return tile.at(
                panel.parts[part],
                (index * panel.width + slot - panel.firstSlot) * stride() + row - index * tileRows,
                stride());
    }

    /** One cache line more than a tile's rows keeps its columns from sharing cache sets. */
    private long stride() {
        return tileRows + 8L;
    }

    private long partBytes() {
        return tilesPerPart * stride() * Double.BYTES;
    }

    private void move(int slot, int target) {
        for (int part = 0; part < parts(); part++) {
            for (long row = 0; row < partRows; row += tileRows) {
                locate(slot, part, row, from);
                locate(target, part, row, to);
                MemorySegment.copy(from.segment, from.offset, to.segment, to.offset, (long) tileRows * Double.BYTES);
            }
        }
    }

    private int freeSlot() {
        int slot = used.nextClearBit(0);
        if (slot == panelOfSlot.size()) {
            int width = Math.clamp(slot < expectedSlots ? expectedSlots - slot : slot / 16, 1, WIDEST_PANEL);
            Panel panel = new Panel(slot, width, new MemorySegment[parts()]);
            long bytes = width * partBytes();
            // Fresh memory is slow to touch, so the threads share that work, in pieces that still get huge pages.
            int pieces = (int) Math.min(parts(), Long.highestOneBit(bytes * parts() / LEAST_PIECE_BYTES + 1));
            workers.run(pieces, (piece, _) -> {
                int from = parts() * piece / pieces, to = parts() * (piece + 1) / pieces;
                MemorySegment memory = allocator.allocate((to - from) * bytes, 64);
                for (int part = from; part < to; part++) {
                    panel.parts[part] = memory.asSlice((part - from) * bytes, bytes);
                }
            });
            panelOfSlot.addAll(Collections.nCopies(width, panel));
        }
        used.set(slot);
        return slot;
    }
}

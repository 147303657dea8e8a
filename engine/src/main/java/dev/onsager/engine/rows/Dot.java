package dev.onsager.engine.rows;

/** A promised inner product. */
public final class Dot extends Reduction {
    private final Column x, y;

    Dot(Column x, Column y) {
        super(x.rows(), 0);
        this.x = x;
        this.y = y;
    }

    public double get() {
        return total(0);
    }

    @Override
    int run(Block block) {
        block.sums[at] += block.point(block.in, x).column(0).dot(block.strip(y), block.count);
        return 0;
    }
}

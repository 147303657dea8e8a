package dev.onsager.engine.rows;

import java.util.ArrayList;
import java.util.List;

/** Work that treats each row on its own, and so can run block by block with its neighbours in the queue. */
abstract class RowOperation {
    static final Column[] NONE = {};

    /** The columns that it defines. */
    final Column[] results;

    /** The columns released after it was queued and before the next one was. */
    final List<Column> lastReaderOf = new ArrayList<>(2);

    RowOperation(Column... results) {
        this.results = results;
    }

    /** Returns how many operations to go back by: 0, unless this one ends a loop that must run again. */
    abstract int run(Block block);
}

package dev.onsager.engine.rows;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A variable that owns a column, and releases it when it gets another or is closed. */
public final class ColumnVariable implements AutoCloseable {
    private @Nullable Column column;

    public ColumnVariable() {}

    public ColumnVariable(Column column) {
        this.column = column;
    }

    public boolean isEmpty() {
        return column == null;
    }

    public Column get() {
        return Objects.requireNonNull(column);
    }

    public Column set(Column next) {
        close();
        column = next;
        return next;
    }

    /** Sets this to a·this + b·other. */
    public void update(double a, double b, Column other) {
        set(other.rows().sum(a, get(), b, other));
    }

    @Override
    public void close() {
        if (column != null) {
            column.release();
            column = null;
        }
    }
}

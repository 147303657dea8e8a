package dev.onsager.cli;

import java.io.PrintWriter;
import java.time.Duration;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/**
 * A bar with the time spent and the time left. It appears on a terminal once a run proves slow, and leaves no trace.
 */
final class TerminalProgress implements Caller.Meter {
    private static final Duration PATIENCE = Duration.ofSeconds(1);
    private static final int WIDTH = 78;
    private static final int TICKS = 10_000;
    private static final int REDRAW_MILLIS = 200;

    private final PrintWriter terminal;
    private final boolean enabled;
    private final long dueNanos;
    private String phase = "";
    private long phaseStartNanos;
    private @Nullable ProgressBar bar;
    private volatile boolean closed;

    TerminalProgress(Invocation invocation) {
        this(invocation, PATIENCE);
    }

    TerminalProgress(Invocation invocation, Duration patience) {
        terminal = invocation.err();
        enabled = invocation.terminal();
        dueNanos = System.nanoTime() + patience.toNanos();
    }

    @Override
    public void update(String current, double fraction) {
        if (enabled) {
            advance(current, fraction);
        }
    }

    private synchronized void advance(String current, double fraction) {
        long now = System.nanoTime();
        if (!current.equals(phase)) {
            closeBar();
            phase = current;
            phaseStartNanos = now;
        }
        long ticks = (long) (fraction * TICKS);
        if (bar != null) {
            bar.stepTo(Math.max(ticks, bar.getCurrent()));
        } else if (now - dueNanos >= 0 && !closed) {
            bar = new ProgressBarBuilder()
                    .setTaskName(phase)
                    .setInitialMax(TICKS)
                    .setUnit("", TICKS / 100)
                    .startsFrom(ticks, Duration.ofNanos(now - phaseStartNanos))
                    .setStyle(ProgressBarStyle.ASCII)
                    .setUpdateIntervalMillis(REDRAW_MILLIS)
                    .continuousUpdate()
                    .setConsumer(new DelegatingProgressBarConsumer(this::draw, WIDTH))
                    .build()
                    .setExtraMessage("left");
        }
    }

    /** The bar's own thread calls this, and may still do so after an interrupt has cut its closing short. */
    private void draw(String line) {
        synchronized (terminal) {
            if (!closed) {
                terminal.append('\r').append(line).flush();
            }
        }
    }

    private void closeBar() {
        if (bar != null) {
            bar.close();
            bar = null;
            terminal.append('\r').append(" ".repeat(WIDTH)).append('\r').flush();
        }
    }

    @Override
    public synchronized void close() {
        synchronized (terminal) {
            closed = true;
        }
        closeBar();
    }
}

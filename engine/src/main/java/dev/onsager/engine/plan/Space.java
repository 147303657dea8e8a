package dev.onsager.engine.plan;

/** What a program asks of its vectors of one length. Filled in by {@link Plan}. */
public final class Space {
    final long length;
    int normalDraws;
    int mostLive;
    int mostLiveShared;
    boolean separable = true;
    boolean solved;

    Space(long length) {
        this.length = length;
    }

    public long length() {
        return length;
    }

    public int normalDraws() {
        return normalDraws;
    }

    /** The most vectors held across a sweep, for a run with one lane or two. */
    public int mostLive(int lanes) {
        return lanes == 1 ? mostLive : mostLiveShared;
    }

    /** Whether every function of these vectors treats the entries one by one. */
    public boolean separable() {
        return separable;
    }

    /** The vectors that a solver holds, if a saddle update has a side here. */
    public int solverColumns() {
        return solved ? 10 : 0;
    }
}

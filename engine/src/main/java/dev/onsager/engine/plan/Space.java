package dev.onsager.engine.plan;

/** What a program asks of its vectors of one length. Filled in by {@link Plan}. */
public final class Space {
    final long length;
    int draws, normalDraws, operands, results;
    int mostOperands = 1, mostResults = 1;
    int mostLive;
    int mostLiveShared;

    /** The vectors of correlations, which are kept to the end. */
    int correlated;

    boolean separable = true;
    boolean solved;

    Space(long length) {
        this.length = length;
    }

    public long length() {
        return length;
    }

    public int draws(boolean onlyNormal) {
        return onlyNormal ? normalDraws : draws;
    }

    /** The products that take such a vector, with one for each saddle update that has a side here. */
    public int operands() {
        return operands;
    }

    /** Those that give one. */
    public int results() {
        return results;
    }

    /** The largest batch of operands. */
    public int mostOperands() {
        return mostOperands;
    }

    /** The largest batch of results. */
    public int mostResults() {
        return mostResults;
    }

    /** The most vectors held across a pass, for a run with one process or two. */
    public int mostLive(int processes) {
        return correlated + (processes == 1 ? mostLive : mostLiveShared);
    }

    /** Whether every function of these vectors treats the entries one by one. */
    public boolean separable() {
        return separable;
    }

    /** The vectors that a solver holds, if a saddle update has a side here. */
    public int solverColumns() {
        return solved ? 14 : 0;
    }
}

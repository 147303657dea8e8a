package dev.onsager.bench.kernels;

/** How long a row is timed for. Times are in seconds. */
enum Effort {
    SMOKE(0, 0.001, 1, 1, 0, 1),
    QUICK(2, 0.008, 3, 9, 0.6, 2),
    FULL(4, 0.025, 5, 21, 3, 4);

    /** The warm-up of a kernel that this JVM has not run before. */
    final double warmUp;

    /** One contestant's turn, unless a single call takes longer. */
    final double turn;

    private final int fewestRounds;
    private final int mostRounds;
    private final double budget;

    /** The most native routes in the timed rounds. */
    final int finalists;

    Effort(double warmUp, double turn, int fewestRounds, int mostRounds, double budget, int finalists) {
        this.warmUp = warmUp;
        this.turn = turn;
        this.fewestRounds = fewestRounds;
        this.mostRounds = mostRounds;
        this.budget = budget;
        this.finalists = finalists;
    }

    int rounds(double secondsEach) {
        return Math.clamp(Math.round(budget / secondsEach), fewestRounds, mostRounds);
    }
}

package dev.onsager.engine;

/** Hears how far a run has come. It is called often and from any thread, so it should return quickly. */
@FunctionalInterface
public interface Progress {
    /**
     * Reports progress.
     *
     * @param phase "predict" or "trials"
     * @param fraction the share of that phase's expected time that is done, from 0 to 1
     */
    void update(String phase, double fraction);
}

package dev.onsager.engine.saddle;

/** A saddle update has no unique solution, or none was found. */
public final class Unsolvable extends RuntimeException {
    Unsolvable(String problem) {
        super(problem, null, false, false);
    }

    public static Unsolvable illPosed(String symptom) {
        return new Unsolvable("argmin " + symptom + ". Its minimum is probably not attained or not unique, as with "
                + "separable data, or with no penalty and fewer rows than columns; add a ridge penalty, or use more rows. "
                + "The loss and the penalty must also have a finite slope at every real number");
    }
}

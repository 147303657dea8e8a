package dev.onsager.bench.kernels;

import java.util.function.IntConsumer;

/**
 * One way to solve a problem.
 *
 * @param route the routines or triangle used
 * @param restore puts back the inputs that a batch of calls destroys; never timed
 * @param call makes the batch's call of the given number
 * @param answer reads the result after a batch, in a form that all contestants share
 */
record Contestant(Kind kind, String library, String route, Runnable restore, IntConsumer call, Answer answer) {
    static final Runnable NOTHING = () -> {};

    enum Kind {
        OURS,
        NATIVE,
        JVM,
        /** Solves nothing: measures what the hardware can do. */
        PROBE
    }

    @FunctionalInterface
    interface Answer {
        double get(int row, int column);

        default Answer transposed() {
            return (i, j) -> get(j, i);
        }

        default Answer magnitudes() {
            return (i, j) -> Math.abs(get(i, j));
        }
    }

    static Contestant ours(String route, Runnable restore, IntConsumer call, Answer answer) {
        return new Contestant(Kind.OURS, "Onsager", route, restore, call, answer);
    }

    static Contestant jvm(String library, String route, Runnable restore, IntConsumer call, Answer answer) {
        return new Contestant(Kind.JVM, library, route, restore, call, answer);
    }

    /** A native route, whose steps run in order. */
    static Contestant of(Blas blas, String route, Runnable restore, Answer answer, Runnable... steps) {
        IntConsumer call = _ -> {
            for (Runnable step : steps) {
                step.run();
            }
        };
        return new Contestant(Kind.NATIVE, blas.name(), route, restore, call, answer);
    }

    String name() {
        return (library + " " + route).strip();
    }

    void run(int batch) {
        for (int i = 0; i < batch; i++) {
            call.accept(i);
        }
    }
}

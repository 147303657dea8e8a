package dev.onsager.bench.kernels;

import com.sun.management.ThreadMXBean;
import dev.onsager.bench.kernels.Contestant.Kind;
import dev.onsager.bench.support.Text;
import dev.onsager.bench.support.Timing;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Turns a problem into a row: warms up, checks every contestant's result, and times those that may win. */
final class Race {
    private static final CompilationMXBean JIT = ManagementFactory.getCompilationMXBean();
    private static final ThreadMXBean HEAP = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
    private static final long IDLE_MILLIS = 2;
    private static final long IDLE_BYTES = 1 << 18;

    private final Lab lab;
    private final Effort effort;
    private final List<String> peers;
    private final Set<String> warm = new HashSet<>();

    /** A finalist's seconds for a call in each round. */
    private record Times(Contestant contestant, double[] rounds) {}

    Race(Lab lab, Effort effort, List<String> peers) {
        this.lab = lab;
        this.effort = effort;
        this.peers = peers;
    }

    /** The row, or nothing if none of the chosen peers can solve the problem. */
    Optional<Row> run(Job.Task task, Problem problem, int threads) {
        lab.useThreads(threads);
        List<Contestant> field = problem.contestants().stream()
                .filter(contestant -> takesPart(contestant, threads))
                .toList();
        if (field.stream().allMatch(contestant -> contestant.kind() == Kind.OURS)) {
            return Optional.empty();
        }
        List<Heat> heats = new ArrayList<>();
        double[] expected = {};
        double worst = 0;
        for (Contestant contestant : field) {
            problem.spoil().run();
            heats.add(heat(task, contestant, problem.batch(), threads));
            double[] result = problem.sample(contestant.answer());
            expected = expected.length == 0 ? result : expected;
            double difference = Problem.difference(expected, result);
            if (!(difference <= problem.tolerance())) {
                throw new IllegalStateException(Text.format(
                        "%s differs from Onsager by %.1e, beyond %.1e",
                        contestant.name(), difference, problem.tolerance()));
            }
            worst = Math.max(worst, difference);
        }
        Map<String, Double> heatTimes = new LinkedHashMap<>();
        heats.forEach(heat -> heatTimes.put(heat.contestant().name(), heat.seconds()));
        heats.add(heat(task, problem.limit().probe(), 1, threads));
        List<Times> times = time(Heat.finalists(heats, effort.finalists), problem.batch(), threads);
        return Optional.of(row(task, threads, problem.limit(), times, worst, heatTimes));
    }

    private boolean takesPart(Contestant contestant, int threads) {
        boolean chosen = peers.isEmpty() || peers.contains(contestant.library().toLowerCase(Locale.ROOT));
        return contestant.kind() == Kind.OURS || (chosen && (contestant.kind() != Kind.JVM || threads == 1));
    }

    private Heat heat(Job.Task task, Contestant contestant, int batch, int threads) {
        Rounds.settle(threads);
        if (contestant.kind() == Kind.NATIVE && task.kernel() != Case.GAUSSIAN) {
            return new Heat(contestant, bestOf(contestant, batch, effort.turn));
        }
        boolean ours = contestant.kind() == Kind.OURS;
        boolean vectorised = ours || contestant.kind() == Kind.PROBE;
        double best = Double.POSITIVE_INFINITY;
        if (warm.add(contestant.library() + task.kernel())) {
            best = bestOf(contestant, batch, effort.warmUp / (ours ? 1 : 8));
        }
        // A new size takes new branches. Go on until the compiler is idle, and no vector is boxed on the heap.
        long start = System.nanoTime();
        boolean settling;
        do {
            long compiling = JIT.getTotalCompilationTime();
            long allocated = HEAP.getTotalThreadAllocatedBytes();
            best = Math.min(best, bestOf(contestant, batch, (ours ? 8 : 2) * effort.turn));
            settling = JIT.getTotalCompilationTime() > compiling + IDLE_MILLIS
                    || (vectorised && HEAP.getTotalThreadAllocatedBytes() > allocated + IDLE_BYTES);
        } while (settling && Timing.since(start) < effort.warmUp / (vectorised ? 1 : 8));
        return new Heat(contestant, best);
    }

    private static double bestOf(Contestant contestant, int batch, double seconds) {
        double best = Double.POSITIVE_INFINITY;
        Runnable calls = () -> contestant.run(batch);
        long start = System.nanoTime();
        do {
            contestant.restore().run();
            best = Math.min(best, Timing.seconds(calls) / batch);
        } while (Timing.since(start) < seconds);
        return best;
    }

    private List<Times> time(List<Heat> finalists, int batch, int threads) {
        List<Rounds.Entry> entries = new ArrayList<>();
        double round = 0;
        for (Heat heat : finalists) {
            entries.add(new Rounds.Entry(heat.contestant(), heat.contestant().kind() == Kind.PROBE ? 1 : batch));
            round += Math.max(effort.turn, heat.seconds());
        }
        if (effort.warmUp > 0 && warm.add("JMH")) { // Its own loop has to be compiled too.
            Rounds.run(entries.subList(0, 1), lab, threads, 10, effort.warmUp / 40);
        }
        double[][] seconds = Rounds.run(entries, lab, threads, effort.rounds(round), effort.turn);
        List<Times> times = new ArrayList<>();
        for (int i = 0; i < seconds.length; i++) {
            times.add(new Times(entries.get(i).contestant(), seconds[i]));
        }
        return times;
    }

    private static Row row(
            Job.Task task, int threads, Limit limit, List<Times> times, double difference, Map<String, Double> heats) {
        Times ours = times.getFirst();
        Times probe = times.getLast();
        List<Times> rivals = times.subList(1, times.size() - 1);
        Times fastest = rivals.stream()
                .min(Comparator.comparingDouble(peer -> Timing.pairedRatio(peer.rounds(), ours.rounds())))
                .orElseThrow();
        Times jvm = rivals.getLast().contestant().kind() == Kind.JVM ? rivals.getLast() : null;
        return new Row(
                task.kernel().toString(),
                task.shape().toString(),
                task.variant(),
                threads,
                Timing.median(ours.rounds()),
                ours.contestant().route(),
                fastest.contestant().name(),
                Timing.median(fastest.rounds()),
                Timing.pairedRatio(fastest.rounds(), ours.rounds()),
                task.kernel().target(task.shape(), task.variant()),
                jvm == null ? null : jvm.contestant().name(),
                jvm == null ? null : Timing.pairedRatio(jvm.rounds(), ours.rounds()),
                limit.name(),
                Timing.pairedRatio(probe.rounds(), ours.rounds()) * limit.work() / limit.probeWork(),
                limit.probeWork() / Timing.median(probe.rounds()),
                difference,
                heats);
    }
}

package dev.onsager.kernels;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.classfile.ClassFile;
import java.lang.classfile.attribute.CodeAttribute;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What all kernels promise: the same bits however they are run, and no allocation once warm. */
class EveryKernelTest extends KernelFixture {
    /** A call that may be repeated, and the memory in which it leaves its result. */
    record Call(Runnable run, MemorySegment result) {
        Dense bits() {
            run.run();
            return Dense.of(result);
        }
    }

    enum Kernel {
        SYMV,
        SYMV_PAIR,
        SYMV_FIVE,
        SYMV_GENERATED,
        GEMV,
        GEMV_FIVE,
        GEMV_TRANSPOSED_PAIR,
        GEMV_THERE_AND_BACK,
        NORMALS,
        QR,
        APPEND,

        CHOLESKY,
        TRIANGULAR,
        PSEUDOINVERSE,
        PSEUDOINVERSE_BY_SVD,
        PSEUDOINVERSE_SYMMETRIC,
        GEMM,
        EIGEN
    }

    /** Large enough for every kernel to share its work out. */
    private static final int THREADED = 523;

    private static final int WARMING = 67;

    @ParameterizedTest
    @EnumSource
    void threadsAndConfinedMemoryDoNotChangeTheBits(Kernel kernel) {
        Dense expected = call(kernel, workers, arena, THREADED).bits();
        for (int threads : new int[] {1, 5}) {
            try (Workers team = Workers.of(threads)) {
                assertSameBits(call(kernel, team, arena, THREADED).bits(), expected);
            }
        }
        try (Arena confined = Arena.ofConfined()) {
            assertSameBits(call(kernel, workers, confined, THREADED).bits(), expected);
        }
    }

    @Test
    void severalThreadsMayShareOneTeam() throws Exception {
        List<Callable<Dense>> calls = new ArrayList<>();
        for (Kernel kernel : Kernel.values()) {
            for (int size : new int[] {40, 131, 270}) {
                calls.add(() -> call(kernel, workers, arena, size).bits());
            }
        }
        try (ExecutorService callers = Executors.newFixedThreadPool(4)) {
            List<Future<Dense>> results = callers.invokeAll(calls);
            for (int i = 0; i < calls.size(); i++) {
                assertSameBits(results.get(i).get(), calls.get(i).call());
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void allocatesNothingWhenWarm(Kernel kernel) {
        try (Workers team = Workers.of(1)) {
            Jit.runUntilNothingIsAllocated(call(kernel, team, arena, WARMING).run());
        }
    }

    @ParameterizedTest
    @EnumSource
    void entrywiseFunctionsAllocateNothingWhenWarm(Entrywise function) {

        Jit.runUntilNothingIsAllocated(call(function, arena).run());
    }

    @Test
    void sobolPointsAllocateNothingWhenWarm() {
        Jit.runUntilNothingIsAllocated(sobol(arena).run());
    }

    @Test
    void compiledCodeGivesTheBitsOfTheInterpreter(@TempDir Path folder) throws Exception {
        String interpreted = Jvm.run(folder, Jvm.ownFlagsAnd("-Xint"), EveryKernelTest.class.getName());
        // Larger calls get the same loops compiled sooner.
        calls(workers, arena, WARMING).forEach(call -> Jit.runUntilNothingIsAllocated(call.run()));
        assertThat(interpreted.lines()).containsSequence(fingerprints(workers, arena));
    }

    /**
     * A method that is too large for C1 to profile may never be handed on to C2, and then stays a hundred times slower.
     */
    @Test
    void everyLoopCanBeProfiled(@TempDir Path folder) throws Exception {
        List<String> flags = Jvm.ownFlagsAnd(
                "-XX:TieredStopAtLevel=3",
                "-Xbatch",
                "-Dsize=" + WARMING,
                "-XX:+PrintCompilation",
                "-XX:CompileCommand=CompileThresholdScaling,*Loops::*,0.001");
        assertThat(Jvm.run(folder, flags, EveryKernelTest.class.getName())
                        .lines()
                        .filter(line -> line.contains("Loops::")))
                .anyMatch(line -> line.contains("SymvLoops::"))
                .noneMatch(line -> line.contains("COMPILE SKIPPED"));
    }

    @Test
    void theBuildMakesLoopsTooLongToInline() throws Exception {
        var flags = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        int longestInlined =
                Integer.parseInt(flags.getVMOption("FreqInlineSize").getValue());
        assertThat(ClassFile.of()
                        .parse(Path.of("target/classes/dev/onsager/kernels/ArithmeticLoops.class"))
                        .methods())
                .filteredOn(method -> method.methodName().equalsString("multiply"))
                .singleElement()
                .matches(method -> method.code().orElseThrow() instanceof CodeAttribute code
                        && code.codeLength() > longestInlined);
    }

    @Test
    void aJvmWithoutC2IsToldSoOnce(@TempDir Path folder) throws Exception {
        for (int level : new int[] {1, 4}) {
            String output =
                    Jvm.run(folder, Jvm.ownFlagsAnd("-XX:TieredStopAtLevel=" + level), EveryKernelTest.class.getName());
            assertThat(output.lines().filter(line -> line.contains("C2"))).hasSize(level == 4 ? 0 : 1);
        }
    }

    /** The other side of the tests above. */
    public static void main(String[] args) {
        try (Arena arena = Arena.ofConfined();
                Workers workers = Workers.of(1)) {
            fingerprints(workers, arena).forEach(System.out::println);
        }
    }

    private static List<String> fingerprints(Workers team, Arena memory) {
        return calls(team, memory, Integer.getInteger("size", 27)).stream()
                .map(call -> Integer.toHexString(Arrays.hashCode(call.bits().entries())))
                .toList();
    }

    private static List<Call> calls(Workers team, Arena memory, int size) {
        List<Call> calls = new ArrayList<>(List.of(sobol(memory)));
        Stream.of(Kernel.values()).forEach(kernel -> calls.add(call(kernel, team, memory, size)));
        Stream.of(Entrywise.values()).forEach(function -> calls.add(call(function, memory)));
        return calls;
    }

    private static Call sobol(Arena memory) {
        SplittableRandom random = new SplittableRandom(2);
        SobolColumn column = new SobolColumn(random.longs(20).toArray(), random);
        Scratch scratch = new Scratch(memory);
        MemorySegment out = memory.allocate(JAVA_DOUBLE, 100);
        Strip target = strip(out);
        return new Call(() -> column.normals(scratch, 5, target, 100), out);
    }

    private static Call call(Entrywise function, Arena memory) {
        Panel arguments = new Panel().add(new Tile().at(data(memory, 131, 3), 0, 0), function.arity());
        Scratch scratch = new Scratch(memory);
        MemorySegment out = memory.allocate(JAVA_DOUBLE, 131);
        Strip target = strip(out);
        return new Call(() -> function.apply(scratch, arguments, target, 131), out);
    }

    private static Call call(Kernel kernel, Workers team, Arena memory, int n) {
        Matrix a = data(memory, n, n);
        Matrix out = Matrix.allocate(memory, n, n);
        MemorySegment x1 = a.column(0);
        MemorySegment x2 = a.column(1);
        MemorySegment y1 = out.column(0);
        MemorySegment y2 = out.column(1);
        RandomStream source = new RandomStream(1, 2, 3);
        Symmetric symmetric =
                kernel == Kernel.SYMV_GENERATED ? new GoeMatrix(source, n) : SymmetricMatrix.full(a, Triangle.LOWER);
        // The same numbers as a tall matrix.
        int columns = Math.max(5, n / 8);
        Matrix tall = Matrix.of(a.segment(), 4L * n, columns, 4L * n);
        Matrix q = Matrix.of(out.segment(), 4L * n, columns, 4L * n);
        Matrix wide = Matrix.of(out.segment(), columns, 4L * n, columns);
        Matrix r = Matrix.allocate(memory, columns, columns);
        Matrix sides = out.block(0, 0, n, 5);
        List<MemorySegment> xs = LongStream.range(0, 5).mapToObj(a::column).toList(),
                ys = LongStream.range(0, 5).mapToObj(out::column).toList();
        MemorySegment values = memory.allocate(JAVA_DOUBLE, n);
        Matrix halfRank = Matrix.allocate(memory, n, n);
        if (kernel == Kernel.PSEUDOINVERSE_SYMMETRIC) {
            Gemm.multiply(team, 1, a.block(0, 0, n, n / 2), false, a.block(0, 0, n, n / 2), true, 0, halfRank);
        }
        Runnable run = switch (kernel) {
            case SYMV_FIVE -> () -> Symv.multiply(team, 2, symmetric, xs, ys);
            case GEMV_FIVE -> () -> Gemv.multiply(team, 2, a, false, xs, ys);
            case SYMV, SYMV_GENERATED -> () -> Symv.multiply(team, 2, symmetric, x1, y1);
            case SYMV_PAIR -> () -> Symv.multiply(team, 2, symmetric, x1, x2, y1, y2);
            case GEMV -> () -> Gemv.multiply(team, 0.3, a, false, x1, y1);
            case GEMV_TRANSPOSED_PAIR -> () -> Gemv.multiply(team, 0.3, a, true, x1, x2, y1, y2);
            case GEMV_THERE_AND_BACK -> () -> Gemv.multiplyThereAndBack(team, 0.3, a, x1, x2, y1, y2);
            case NORMALS -> () -> source.normals(team, out.segment());
            case QR -> onCopy(a, out, () -> GramSchmidt.qr(team, q, r));
            case APPEND ->
                onCopy(a, out, () -> {
                    GramSchmidt.qr(team, q, r);
                    MemorySegment.copy(a.segment(), 8, q.segment(), (columns - 1) * 32L * n, 32L * n);
                    GramSchmidt.append(team, q, columns - 1L, r);
                });
            case CHOLESKY -> onCopy(a, out, () -> Cholesky.factor(team, out, Triangle.LOWER));
            case TRIANGULAR -> onCopy(a, out, () -> Triangular.solve(team, a, Triangle.UPPER, true, sides));
            case PSEUDOINVERSE -> () -> Pseudoinverse.compute(team, tall, wide);
            case GEMM -> () -> Gemm.multiply(team, 0.3, a, true, a, false, 0, out);
            case EIGEN -> () -> SymmetricEigen.decompose(team, a, Triangle.UPPER, values, out);
            case PSEUDOINVERSE_SYMMETRIC -> () -> Pseudoinverse.compute(team, halfRank, out);
            case PSEUDOINVERSE_BY_SVD -> () -> Pseudoinverse.compute(team, tall, wide, 0.6);
        };
        return new Call(run, out.segment());
    }

    private static Runnable onCopy(Matrix original, Matrix copy, Runnable inPlace) {
        return () -> {
            copy.segment().copyFrom(original.segment());
            inPlace.run();
        };
    }

    /** Entries in (−1, 1), with a diagonal that makes either triangle positive definite. */
    private static Matrix data(Arena memory, int rows, int columns) {
        Matrix a = Matrix.copyOf(
                memory,
                rows,
                columns,
                new SplittableRandom(3).doubles((long) rows * columns, -1, 1).toArray());
        for (int j = 0; j < columns; j++) {
            a.set(j, j, 2 * Math.sqrt(rows));
        }
        return a;
    }
}

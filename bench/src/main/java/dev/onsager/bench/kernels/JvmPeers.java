package dev.onsager.bench.kernels;

import static dev.onsager.bench.kernels.Contestant.NOTHING;

import dev.ludovic.netlib.blas.JavaBLAS;
import dev.onsager.kernels.Matrix;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.ejml.EjmlVersion;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.factory.DecompositionFactory_DDRM;
import org.ejml.dense.row.linsol.svd.SolvePseudoInverseSvd_DDRM;
import org.ojalgo.OjAlgoUtils;
import org.ojalgo.matrix.decomposition.Cholesky;
import org.ojalgo.matrix.decomposition.QR;
import org.ojalgo.matrix.decomposition.SingularValue;
import org.ojalgo.matrix.store.MatrixStore;
import org.ojalgo.matrix.store.R064Store;

/**
 * netlib's VectorBLAS, EJML and ojAlgo, each on one thread and on a heap copy in its own layout. They sit out problems
 * that would take them more than a fraction of a second.
 */
final class JvmPeers {
    private static final long MOST_ENTRIES = 1 << 24;
    private static final double MOST_FLOPS = 1e8;
    private static final JavaBLAS NETLIB = netlib();
    private static final String NETLIB_NAME = NETLIB.getClass().getSimpleName();

    static {
        OjAlgoUtils.limitThreadsTo(1);
    }

    private JvmPeers() {}

    private static JavaBLAS netlib() {
        // It warns when it finds no native library, which is not the one wanted here.
        Logger log = Logger.getLogger("dev.ludovic.netlib");
        log.setLevel(Level.SEVERE);
        JavaBLAS blas = JavaBLAS.getInstance();
        log.setLevel(null);
        return blas;
    }

    static String description() {
        return "netlib " + NETLIB_NAME + ", EJML " + EjmlVersion.VERSION + ", ojAlgo " + OjAlgoUtils.getVersion();
    }

    /** A·x or Aᵀ·x for each column x. */
    static List<Contestant> products(Matrix a, Matrix x, boolean symmetric, boolean transposed) {
        if (a.rows() * a.columns() > MOST_ENTRIES) {
            return List.of();
        }
        int m = (int) a.rows();
        int n = (int) a.columns();
        int in = (int) x.rows();
        int out = transposed ? n : m;
        int count = (int) x.columns();
        double[] entries = a.toArray();
        double[] xs = x.toArray();
        double[] ys = new double[out * count];
        IntConsumer netlib = _ -> {
            for (int k = 0; k < count; k++) {
                if (symmetric) { // Only the upper triangle is vectorised.
                    NETLIB.dsymv("U", n, 1, entries, 0, n, xs, k * in, 1, 0, ys, k * out, 1);
                } else {
                    NETLIB.dgemv(transposed ? "T" : "N", m, n, 1, entries, 0, m, xs, k * in, 1, 0, ys, k * out, 1);
                }
            }
        };
        // The same array, read by rows, is Aᵀ.
        DMatrixRMaj flipped = DMatrixRMaj.wrap(n, m, entries);
        R064Store store = R064Store.wrap(entries, m);
        List<DMatrixRMaj[]> ejmlVectors = new ArrayList<>();
        List<R064Store[]> ojAlgoVectors = new ArrayList<>();
        for (int k = 0; k < count; k++) {
            double[] column = x.block(0, k, in, 1).toArray();
            ejmlVectors.add(new DMatrixRMaj[] {DMatrixRMaj.wrap(in, 1, column), new DMatrixRMaj(out, 1)});
            ojAlgoVectors.add(new R064Store[] {
                R064Store.wrap(column, transposed ? 1 : in), R064Store.wrap(new double[out], transposed ? 1 : out)
            });
        }
        IntConsumer ejml = _ -> {
            for (DMatrixRMaj[] pair : ejmlVectors) {
                if (transposed || symmetric) {
                    CommonOps_DDRM.mult(flipped, pair[0], pair[1]);
                } else {
                    CommonOps_DDRM.multTransA(flipped, pair[0], pair[1]);
                }
            }
        };
        IntConsumer ojAlgo = _ -> {
            for (R064Store[] pair : ojAlgoVectors) {
                pair[1].fillByMultiplying(transposed ? pair[0] : store, transposed ? store : pair[0]);
            }
        };
        return List.of(
                Contestant.jvm(NETLIB_NAME, "", NOTHING, netlib, (i, k) -> ys[i + k * out]),
                Contestant.jvm("EJML", "", NOTHING, ejml, (i, k) -> ejmlVectors.get(k)[1].get(i)),
                Contestant.jvm("ojAlgo", "", NOTHING, ojAlgo, (i, k) -> ojAlgoVectors.get(k)[1].doubleValue(i)));
    }

    /** The magnitudes of Q. */
    static List<Contestant> qr(Matrix a) {
        if (isSlow(a, 4)) {
            return List.of();
        }
        DMatrixRMaj source = ejml(a);
        DMatrixRMaj work = source.copy();
        DMatrixRMaj q = source.createLike();
        var ejml = DecompositionFactory_DDRM.qr(source.numRows, source.numCols);
        IntConsumer call = _ -> {
            ejml.decompose(work);
            ejml.getQ(q, true);
        };
        R064Store store = ojAlgo(a);
        QR<Double> ojAlgo = QR.R064.make(store);
        Supplier<MatrixStore<Double>> ojAlgoCall = () -> {
            ojAlgo.decompose(store);
            return ojAlgo.getQ();
        };
        return List.of(
                Contestant.jvm("EJML", "", () -> work.setTo(source), call, (i, j) -> Math.abs(q.get(i, j))),
                ojAlgo(ojAlgoCall, Contestant.Answer::magnitudes));
    }

    /** Gram–Schmidt twice on the last column. */
    static List<Contestant> append(Matrix basis, Matrix column) {
        if (basis.rows() * basis.columns() > MOST_ENTRIES) {
            return List.of();
        }
        int m = (int) basis.rows();
        int k = (int) basis.columns();
        double[] q = basis.toArray();
        double[] source = column.toArray();
        double[] v = new double[m];
        double[] along = new double[k];
        IntConsumer call = _ -> {
            for (int pass = 0; pass < 2; pass++) {
                NETLIB.dgemv("T", m, k, 1, q, m, v, 1, 0, along, 1);
                NETLIB.dgemv("N", m, k, -1, q, m, along, 1, 1, v, 1);
            }
            NETLIB.dscal(m, 1 / Math.sqrt(NETLIB.ddot(m, v, 1, v, 1)), v, 1);
        };
        return List.of(
                Contestant.jvm(NETLIB_NAME, "", () -> System.arraycopy(source, 0, v, 0, m), call, (i, _) -> v[i]));
    }

    /** L, mirrored into the upper triangle. */
    static List<Contestant> cholesky(Matrix a, int batch) {
        if (isSlow(a, 1 / 3.0)) {
            return List.of();
        }
        DMatrixRMaj source = ejml(a);
        List<DMatrixRMaj> copies = new ArrayList<>();
        for (int i = 0; i < batch; i++) {
            copies.add(source.copy());
        }
        var ejml = DecompositionFactory_DDRM.chol(source.numRows, true);
        R064Store store = ojAlgo(a);
        Cholesky<Double> ojAlgo = Cholesky.R064.make(store);
        Supplier<MatrixStore<Double>> ojAlgoCall = () -> {
            ojAlgo.decompose(store);
            return ojAlgo.getL();
        };
        return List.of(
                Contestant.jvm(
                        "EJML",
                        "",
                        () -> copies.forEach(copy -> copy.setTo(source)),
                        i -> ejml.decompose(copies.get(i)),
                        CholeskyProblem.mirrored(copies.getLast()::get)),
                ojAlgo(ojAlgoCall, CholeskyProblem::mirrored));
    }

    /** ojAlgo takes no cutoff, so it runs only on matrices of full rank. */
    static List<Contestant> pinv(Matrix a, double cutoff, boolean fullRank) {
        if (isSlow(a, 20)) {
            return List.of();
        }
        DMatrixRMaj source = ejml(a);
        DMatrixRMaj work = source.copy();
        DMatrixRMaj inverse = new DMatrixRMaj(source.numCols, source.numRows);
        SolvePseudoInverseSvd_DDRM solver = new SolvePseudoInverseSvd_DDRM(source.numRows, source.numCols);
        solver.setThreshold(cutoff / Math.max(source.numRows, source.numCols));
        IntConsumer call = _ -> {
            solver.setA(work);
            solver.invert(inverse);
        };
        Contestant ejml = Contestant.jvm("EJML", "", () -> work.setTo(source), call, inverse::get);
        R064Store store = ojAlgo(a);
        SingularValue<Double> svd = SingularValue.R064.make(store);
        Supplier<MatrixStore<Double>> ojAlgoCall = () -> {
            svd.decompose(store);
            return svd.getInverse();
        };
        return fullRank ? List.of(ejml, ojAlgo(ojAlgoCall, answer -> answer)) : List.of(ejml);
    }

    private static boolean isSlow(Matrix a, double flopsFactor) {
        return flopsFactor * a.rows() * a.columns() * a.columns() > MOST_FLOPS;
    }

    private static DMatrixRMaj ejml(Matrix a) {
        return new DMatrixRMaj((int) a.rows(), (int) a.columns(), false, a.toArray());
    }

    private static R064Store ojAlgo(Matrix a) {
        return R064Store.wrap(a.toArray(), (int) a.rows());
    }

    private static Contestant ojAlgo(Supplier<MatrixStore<Double>> call, UnaryOperator<Contestant.Answer> form) {
        AtomicReference<MatrixStore<Double>> result = new AtomicReference<>();
        Contestant.Answer answer =
                (i, j) -> Objects.requireNonNull(result.get()).doubleValue(i, j);
        return Contestant.jvm("ojAlgo", "", NOTHING, _ -> result.setPlain(call.get()), form.apply(answer));
    }
}

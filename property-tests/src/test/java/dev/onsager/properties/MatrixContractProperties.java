package dev.onsager.properties;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.onsager.engine.program.Expr;
import dev.onsager.engine.program.Functions;
import dev.onsager.engine.program.Model;
import dev.onsager.engine.program.Operator;
import dev.onsager.engine.program.Program;
import dev.onsager.engine.program.ProgramBuilder;
import dev.onsager.engine.result.Result;
import dev.onsager.engine.result.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.DoubleRange;
import net.jqwik.api.constraints.IntRange;
import org.hipparchus.linear.MatrixUtils;
import org.hipparchus.linear.QRDecomposition;
import org.hipparchus.linear.RealMatrix;

/**
 * What every storage must do. Each run ends with enough random probes to recover the whole matrix, and all earlier
 * answers must be products with that one matrix: this covers linearity, repeats, symmetry and adjointness at once.
 */
abstract class MatrixContractProperties {
    /** A lazy matrix may drop 10⁻¹² of a query, and recovering it from the probes magnifies that a hundredfold. */
    private static final double ROUNDING = 1e-10;

    private final Storage storage;

    MatrixContractProperties(Storage storage) {
        this.storage = storage;
    }

    enum Query {
        FRESH,
        ADAPTIVE,
        REPEATED,
        DEPENDENT,
        NEARLY_DEPENDENT,
        ZERO,
        HUGE,
        TINY
    }

    /** One direction of a matrix, which tracks what it is asked and what it answers. */
    private record Recorder(ProgramBuilder p, String name, Operator matrix, List<Expr> asked) {
        Recorder(ProgramBuilder p, String name, Operator matrix) {
            this(p, name, matrix, new ArrayList<>(List.of(p.normal(matrix.columns()))));
        }

        Expr times(Expr query) {
            Expr answer = matrix.times(query);
            p.track(name + " queries", query);
            p.track(name + " answers", answer);
            return answer;
        }

        Expr ask(Query kind, Expr lastAnswer) {
            Expr fresh = p.normal(matrix.columns());
            Expr query = switch (kind) {
                case FRESH -> fresh;
                case ADAPTIVE -> Functions.tanh(lastAnswer);
                case REPEATED -> asked.get(asked.size() / 2);
                case DEPENDENT -> asked.getLast().times(0.7).minus(asked.get(asked.size() / 2));
                case NEARLY_DEPENDENT -> asked.getLast().plus(fresh.times(Math.pow(10, -6 - asked.size() % 10)));
                case ZERO -> p.zeros(matrix.columns());
                case HUGE -> fresh.times(1e100);
                case TINY -> fresh.times(1e-100);
            };
            asked.add(query);
            return times(query);
        }

        void probe() {
            for (int k = 0; k < matrix.columns() + 10; k++) {
                Expr probe = p.normal(matrix.columns());
                p.track(name + " probes", probe);
                p.track(name + " images", matrix.times(probe));
            }
        }
    }

    @Provide
    Arbitrary<List<Query>> queries() {
        return Arbitraries.of(Query.class).list().ofMinSize(1).ofMaxSize(40);
    }

    @Property(tries = 30, seed = Runs.SEED)
    void allAnswersComeFromOneSymmetricMatrix(
            @ForAll("queries") List<Query> queries, @ForAll @IntRange(min = 1, max = 40) int n, @ForAll long seed) {
        Saved saved = simulate(seed, p -> {
            Recorder a = new Recorder(p, "A", p.goe("A", n));
            Expr answer = p.ones(n);
            for (Query query : queries) {
                answer = a.ask(query, answer);
            }
            a.probe();
        });
        assertSymmetric(recover(saved, "A"));
    }

    @Property(tries = 30, seed = Runs.SEED)
    void bothDirectionsComeFromOneRectangularMatrix(
            @ForAll("queries") List<Query> queries,
            @ForAll @IntRange(min = 1, max = 30) int n,
            @ForAll @IntRange(min = 1, max = 30) int d,
            @ForAll boolean square,
            @ForAll long seed) {
        Saved saved = simulate(seed, p -> {
            Operator x = p.gaussian("X", n, square ? n : d);
            Recorder forward = new Recorder(p, "X", x);
            Recorder back = new Recorder(p, "X.T", x.transpose());
            Expr answer = p.ones(x.columns());
            for (int k = 0; k < queries.size(); k++) {
                answer = back.ask(queries.get(queries.size() - 1 - k), forward.ask(queries.get(k), answer));
            }
            forward.probe();
            back.probe();
        });
        Runs.assertClose("adjointness", recover(saved, "X.T").transpose(), recover(saved, "X"), ROUNDING);
    }

    /** The probes alone outnumber the columns. */
    @Property(tries = 40, seed = Runs.SEED)
    void bothDirectionsComeFromOneMatrixWithOrthonormalColumns(
            @ForAll("queries") List<Query> queries,
            @ForAll @IntRange(min = 1, max = 30) int m,
            @ForAll @IntRange(max = 60) int hiddenRows,
            @ForAll long seed) {
        Model model = p -> {
            Operator o = p.haar("O", m + hiddenRows, m);
            List<Recorder> directions = List.of(new Recorder(p, "O", o), new Recorder(p, "O.T", o.transpose()));
            Expr[] latest = {p.ones(m), p.ones(o.rows())};
            SplittableRandom order = new SplittableRandom(seed);
            for (Query query : queries) {
                int side = order.nextInt(2);
                latest[1 - side] = directions.get(side).ask(query, latest[side]);
            }
            for (int side = 0; side < 2; side++) {
                directions.get(side).times(latest[side]);
            }
            directions.forEach(Recorder::probe);
        };
        if (storage == Storage.STREAMED) {
            assertThatThrownBy(() -> simulate(seed, model)).hasMessageContaining("O cannot be streamed");
            return;
        }
        Saved saved = simulate(seed, model);
        RealMatrix q = recover(saved, "O");
        Runs.assertClose("adjointness", recover(saved, "O.T").transpose(), q, ROUNDING);
        Runs.assertClose("QᵀQ", q.transposeMultiply(q), MatrixUtils.createRealIdentityMatrix(m), ROUNDING);
    }

    @Property(tries = 5, seed = Runs.SEED)
    void severalMatricesKeepTheirOwnState(@ForAll("queries") List<Query> queries, @ForAll long seed) {
        Saved saved = simulate(seed, p -> {
            List<Recorder> all = List.of(
                    new Recorder(p, "A", p.goe("A", 20)),
                    new Recorder(p, "B", p.goe("B", 20)),
                    new Recorder(p, "X", p.gaussian("X", 20, 20)));
            Expr answer = p.ones(20);
            for (Query query : queries) {
                for (Recorder recorder : all) {
                    answer = recorder.ask(query, answer);
                }
            }
            all.forEach(Recorder::probe);
        });
        assertSymmetric(recover(saved, "A"));
        assertSymmetric(recover(saved, "B"));
        // The mean square distance between independent matrices is about 2n.
        assertThat(recover(saved, "A").subtract(recover(saved, "B")).getFrobeniusNorm())
                .isGreaterThan(4);
        assertThat(recover(saved, "A").subtract(recover(saved, "X")).getFrobeniusNorm())
                .isGreaterThan(4);
    }

    @Property(tries = 2, seed = Runs.SEED)
    void hundredsOfSlowlyConvergingQueriesStayConsistent(
            @ForAll @DoubleRange(min = 0.1, max = 0.2) double step, @ForAll long seed) {
        Saved saved = simulate(seed, p -> {
            Recorder a = new Recorder(p, "A", p.goe("A", 120));
            Operator x = p.gaussian("X", 90, 120);
            Recorder forward = new Recorder(p, "X", x);
            Recorder back = new Recorder(p, "X.T", x.transpose());
            Expr field = p.normal(120);
            Expr v = p.ones(120);
            for (int t = 0; t < 400; t++) {
                Expr pull = a.times(v)
                        .times(0.2)
                        .minus(back.times(Functions.tanh(forward.times(v))).times(0.2));
                v = v.times(1 - step).plus(Functions.tanh(pull.plus(field)).times(step));
            }
            List.of(a, forward, back).forEach(Recorder::probe);
        });
        RealMatrix queries = saved.get("A queries");
        assertThat(queries.getColumnVector(399).getDistance(queries.getColumnVector(398)))
                .isLessThan(1e-9);
        assertSymmetric(recover(saved, "A"));
        Runs.assertClose("adjointness", recover(saved, "X.T").transpose(), recover(saved, "X"), ROUNDING);
    }

    /**
     * E‖Mu‖² = E tr MᵀM for a normal u. A diagonal of variance 1/n would move the first by about ten standard errors.
     */
    @Example
    void tracesFollowTheirFiniteSizeLaws() {
        int n = 8;
        int d = 5;
        Program program = Program.of(p -> {
            Operator a = p.goe("A", n);
            Operator x = p.gaussian("X", n, d);
            Expr u = p.normal(n);
            Expr v = p.normal(d);
            p.track("A²", Functions.mean(a.times(u).pow(2)));
            p.track("A⁴", Functions.mean(a.times(a.times(u)).pow(2)));
            p.track("AB", Functions.mean(a.times(u).times(p.goe("B", n).times(u))));
            p.track("W", Functions.mean(x.times(v).pow(2)));
            p.track("W²", Functions.mean(x.transpose().times(x.times(v)).pow(2)));
        });
        Result result = Runs.ENGINE.simulate(program, Runs.options(storage, 1).withTrials(6000));
        Runs.assertMean("E tr A²/n", result.track("A²"), 1 + 1.0 / n);
        Runs.assertMean("E tr A⁴/n", result.track("A⁴"), 2 + 5.0 / n + 5.0 / n / n);
        Runs.assertMean("E tr AB/n", result.track("AB"), 0);
        Runs.assertMean("E tr XᵀX/n", result.track("W"), 1);
        Runs.assertMean("E tr (XᵀX)²/d", result.track("W²"), n * (n + d + 1.0) / d / d);
    }

    private Saved simulate(long seed, Model model) {
        return Saved.simulating(model, Runs.options(storage, seed));
    }

    private static void assertSymmetric(RealMatrix a) {
        Runs.assertClose("symmetry", a.transpose(), a, ROUNDING);
    }

    /** Returns the matrix that the probes show, having checked each answer against it. */
    private static RealMatrix recover(Saved saved, String name) {
        RealMatrix probes = saved.get(name + " probes");
        RealMatrix images = saved.get(name + " images");
        RealMatrix matrix = new QRDecomposition(probes.transpose())
                .getSolver()
                .solve(images.transpose())
                .transpose();
        Runs.assertClose("linearity", matrix.multiply(probes), images, ROUNDING);
        RealMatrix queries = saved.get(name + " queries");
        RealMatrix errors = matrix.multiply(queries).subtract(saved.get(name + " answers"));
        for (int k = 0; k < queries.getColumnDimension(); k++) {
            assertThat(errors.getColumnVector(k).getNorm())
                    .as("error of answer %d of %s", k, name)
                    .isLessThanOrEqualTo(ROUNDING * queries.getColumnVector(k).getNorm());
        }
        return matrix;
    }
}

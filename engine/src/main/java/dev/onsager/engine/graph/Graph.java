package dev.onsager.engine.graph;

import dev.onsager.engine.graph.Operation.Track.Kind;
import dev.onsager.engine.matrix.Direction;
import dev.onsager.engine.matrix.Ensemble;
import dev.onsager.engine.matrix.RandomMatrix;
import dev.onsager.kernels.Entrywise;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The operations of a program, in the order written. Identical pure operations are one node. */
public final class Graph {
    public static final int MAX_NODES = 4_000_000;

    public static final int MAX_PRODUCTS = 100_000;

    /** The most products where each needs all earlier ones, since that takes time cubic in their number. */
    public static final int MAX_REMEMBERED = 5_000;

    public static final String INSTEAD_OF_DEBIASED = "For a rotation-invariant matrix, use plain products and subtract"
            + " each denoiser's mean slope times its input, as the example vamp does";

    /** The most steps of a correlation or a distribution. The first then has a million entries. */
    private static final int MAX_STATISTICS = 1_000;

    private static final int MAX_MATRICES = 5_000;

    /** Whole powers up to this one are repeated multiplications, which are faster and allow a negative base. */
    private static final int MAX_EXPANDED_POWER = 64;

    private record Key(Operation operation, List<Node> inputs, long length) {}

    private final BiFunction<Place, String, RuntimeException> mistakes;
    private final List<Node> nodes = new ArrayList<>();
    private final Map<Key, Node> known = new HashMap<>();
    private final List<RandomMatrix> matrices = new ArrayList<>();
    private final Map<String, List<Node>> tracks = new LinkedHashMap<>();
    private final Map<Direction, MeanSlopes> meanSlopes = new HashMap<>();

    /** Only measured Onsager terms ask for it, so it follows the nodes as far as they need. */
    private Dependence dependence = new Dependence();

    private int dependenceKnown;
    private Place place = Place.UNKNOWN;
    private boolean finished;
    private int draws;
    private int products;

    /** {@code mistakes} makes the exception that users see. */
    public Graph(BiFunction<Place, String, RuntimeException> mistakes) {
        this.mistakes = mistakes;
    }

    public static Graph of(Traced program) {
        return program.graph;
    }

    public List<Node> nodes() {
        return Collections.unmodifiableList(nodes);
    }

    public void moveTo(Place next) {
        place = next;
    }

    public RuntimeException mistake(String problem) {
        return mistake(new Place(place.line(), place.column(), 0), problem);
    }

    RuntimeException mistake(Place where, String problem) {
        return mistakes.apply(where, problem);
    }

    /** Where a node was written. Without a place of its own, its step is that of the next track. */
    public Place placeOf(Node node) {
        for (int id = node.id(); node.place().equals(Place.UNKNOWN) && id < nodes.size(); id++) {
            if (nodes.get(id).operation() instanceof Operation.Track track) {
                return new Place(0, 0, track.position() + 1);
            }
        }
        return node.place();
    }

    public void finish() {
        finished = true;
        known.clear();
        meanSlopes.clear();
        dependence = new Dependence();
    }

    public Node constant(double value) {
        return shared(new Operation.Constant(value), List.of(), 0);
    }

    public Node spread(Node value, long length) {
        return value.length() == length ? value : shared(new Operation.Spread(), List.of(value), length);
    }

    public Node source(Operation operation, long length) {
        return add(operation, List.of(), length);
    }

    public Node draw(Law law, double probability, long length) {
        return source(new Operation.Draw(law, probability, draws++), length);
    }

    public RandomMatrix matrix(
            String name,
            long rows,
            long columns,
            Ensemble ensemble,
            double variance,
            RandomMatrix.@Nullable Given given) {
        if (matrices.size() == MAX_MATRICES) {
            throw mistake("a program may have up to " + MAX_MATRICES + " matrices");
        }
        boolean taken = matrices.stream().anyMatch(other -> other.name().equals(name));
        String unique = taken ? name + "#" + (matrices.size() + 1) : name;
        matrices.add(new RandomMatrix(matrices.size(), unique, rows, columns, ensemble, variance, given));
        return matrices.getLast();
    }

    public Node apply(Entrywise function, Node... arguments) {
        if (arguments.length != function.arity()) {
            throw mistake(function + " takes " + function.arity() + " arguments, not " + arguments.length);
        }
        double[] values = new double[arguments.length];
        boolean allConstant = true;
        for (int i = 0; i < arguments.length; i++) {
            if (arguments[i].operation() instanceof Operation.Constant constant) {
                values[i] = constant.value();
            } else {
                allConstant = false;
            }
        }
        if (allConstant) {
            return constant(function.at(values));
        }
        if (function == Entrywise.POWER && arguments[1].operation() instanceof Operation.Constant) {
            if (values[1] == Math.rint(values[1]) && Math.abs(values[1]) <= MAX_EXPANDED_POWER) {
                return wholePower(arguments[0], (int) values[1]);
            }
            if (values[1] == 0.5) {
                return apply(Entrywise.SQRT, arguments[0]);
            }
        }
        // Dividing by a power of two is the same multiplication, and that can join a linear combination.
        if (function == Entrywise.DIVIDE
                && Math.abs(values[1]) == Math.scalb(1.0, Math.getExponent(values[1]))
                && Double.isFinite(1 / values[1])) {
            return apply(Entrywise.MULTIPLY, arguments[0], constant(1 / values[1]));
        }
        return shared(new Operation.Apply(function), List.of(arguments), commonLength(List.of(arguments)));
    }

    public Node mean(Node value) {
        return value.isVector() ? shared(new Operation.Mean(), closed("mean", List.of(value)), 0) : value;
    }

    public Node whole(Operation.Whole operation, List<Node> arguments) {
        if (!arguments.stream().allMatch(Node::isVector)) {
            throw mistake(operation.name() + " takes vectors, not scalars");
        }
        return add(operation, closed(operation.name(), arguments), commonLength(arguments));
    }

    /** Each product is a step of its own, even with an operand that was used before. */
    public Node product(Direction direction, Node operand, Correction correction) {
        countProducts(1);
        if (correction != Correction.NONE && !direction.matrix().hasGaussianLimit()) {
            throw mistake("debiased subtracts the Onsager term of independent entries, and "
                    + direction.matrix().name() + " is a haar matrix. " + INSTEAD_OF_DEBIASED);
        }
        List<Node> inputs = closed("a product", List.of(operand));
        Operation.Measured measured = correction == Correction.MEASURED
                ? meanSlopes
                        .computeIfAbsent(direction, _ -> new MeanSlopes(this, direction))
                        .of(operand)
                : null;
        return add(new Operation.Product(direction, correction != Correction.NONE, measured), inputs, direction.rows());
    }

    List<Node> sourcesOf(Node vector) {
        if (!dependence.add(nodes.subList(dependenceKnown, nodes.size()), MAX_REMEMBERED)) {
            throw mistake("with measured=True, a vector may depend on up to " + MAX_REMEMBERED
                    + " products and draws; use fewer steps");
        }
        dependenceKnown = nodes.size();
        return dependence.of(vector);
    }

    public Node saddle(Direction direction, Side rowSide, Side columnSide) {
        countProducts(2);
        requireLength(rowSide.captured(), direction.rows());
        requireLength(columnSide.captured(), direction.columns());
        List<Node> inputs = Stream.concat(rowSide.captured().stream(), columnSide.captured().stream())
                .distinct()
                .toList();
        return add(new Operation.Saddle(direction, rowSide, columnSide), closed("argmin", inputs), direction.columns());
    }

    public Node dual(Node saddle) {
        return add(
                new Operation.Dual(),
                List.of(saddle),
                ((Operation.Saddle) saddle.operation()).direction().rows());
    }

    public Node intercept(Node solution) {
        return add(new Operation.Intercept(), List.of(solution), 0);
    }

    public void track(String name, Node value) {
        track(Kind.TRACK, name, value);
    }

    public void track(Kind kind, String name, Node value) {
        String title = kind.title(name);
        List<Node> series = tracks.computeIfAbsent(title, _ -> new ArrayList<>());
        if (name.isBlank()) {
            throw mistake("a " + title.strip() + " needs a name");
        }
        if (kind != Kind.TRACK && !value.isVector()) {
            throw mistake(title + " takes vectors, not scalars; for a scalar, use track");
        }
        if (!series.isEmpty() && series.getFirst().length() != value.length()) {
            throw mistake(title + " holds " + kind(series.getFirst()) + ", so it cannot take " + kind(value));
        }
        if (kind != Kind.TRACK && series.size() == MAX_STATISTICS) {
            throw mistake(
                    title + " may have up to " + MAX_STATISTICS + " steps; take every tenth, with if t % 10 == 0");
        }
        List<Node> inputs = closed(title, List.of(value));
        Node witness = switch (kind) {
            case TRACK -> null;
            case CORRELATION -> mean(apply(Entrywise.MULTIPLY, value, value));
            // Quantiles need no moments, so this one is bounded.
            case DISTRIBUTION -> mean(apply(Entrywise.TANH, value));
        };
        add(new Operation.Track(kind, name, series.size(), witness), inputs, 0);
        series.add(value);
    }

    private Node wholePower(Node base, int exponent) {
        if (exponent <= 0) {
            Node one = spread(constant(1), base.length());
            return exponent == 0 ? one : apply(Entrywise.DIVIDE, constant(1), wholePower(base, -exponent));
        }
        if (exponent == 1) {
            return base;
        }
        Node half = wholePower(base, exponent / 2);
        Node square = apply(Entrywise.MULTIPLY, half, half);
        return exponent % 2 == 0 ? square : apply(Entrywise.MULTIPLY, square, base);
    }

    private long commonLength(List<Node> values) {
        long length = 0;
        for (Node value : values) {
            length = length == 0 ? value.length() : length;
        }
        requireLength(values, length);
        return length;
    }

    private void requireLength(List<Node> values, long length) {
        for (Node value : values) {
            if (value.isVector() && value.length() != length) {
                throw mistake("the lengths do not match: " + length + " and " + value.length());
            }
        }
    }

    private List<Node> closed(String what, List<Node> inputs) {
        for (Node input : inputs) {
            if (input.isOpen()) {
                throw mistake(
                        what
                                + " is not entrywise, so it cannot act on the argument of a function given to derivative or argmin");
            }
        }
        return inputs;
    }

    private void countProducts(int count) {
        products += count;
        if (products > MAX_PRODUCTS) {
            throw mistake("a program may have up to " + MAX_PRODUCTS + " matrix products; use fewer steps");
        }
    }

    private Node shared(Operation operation, List<Node> inputs, long length) {
        Key key = new Key(operation, inputs, length);
        Node node = known.get(key);
        if (node == null) {
            node = add(operation, inputs, length);
            known.put(key, node);
        }
        return node;
    }

    Node add(Operation operation, List<Node> inputs, long length) {
        if (finished) {
            throw new IllegalStateException("the program is already built");
        }
        if (nodes.size() == MAX_NODES) {
            throw mistake("a program may have up to " + MAX_NODES + " operations; use fewer steps");
        }
        nodes.add(new Node(nodes.size(), operation, inputs, length, place));
        return nodes.getLast();
    }

    private static String kind(Node value) {
        return value.isVector() ? "vectors of length " + value.length() : "scalars";
    }
}

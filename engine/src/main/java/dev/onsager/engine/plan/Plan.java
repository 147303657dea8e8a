package dev.onsager.engine.plan;

import dev.onsager.engine.graph.Calculus;
import dev.onsager.engine.graph.Dependence;
import dev.onsager.engine.graph.Graph;
import dev.onsager.engine.graph.Law;
import dev.onsager.engine.graph.Node;
import dev.onsager.engine.graph.Operation;
import dev.onsager.engine.graph.Side;
import dev.onsager.engine.graph.Walk;
import dev.onsager.engine.matrix.Direction;
import dev.onsager.engine.matrix.RandomMatrix;
import dev.onsager.engine.program.InvalidProgramException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is known about a program before it runs: its steps, its matrices, and its needs for each vector length. */
public final class Plan {
    private final List<Node> all;
    private final List<Node> nodes, scalars;
    private final List<Step> steps;
    private final Map<Long, Space> spaces = new LinkedHashMap<>();
    private final Map<Direction, List<Node>> products = new LinkedHashMap<>();
    private final Map<String, List<Node>> tracks = new LinkedHashMap<>();
    private final Map<String, List<Operation.Track>> statistics = new LinkedHashMap<>();
    private final Map<List<Node>, List<Step>> formulas = new HashMap<>();
    private final Set<Node> operands = new HashSet<>();
    private final boolean forTrials;

    /** Each product's number among those of its direction. */
    private final Map<Node, Integer> places = new HashMap<>();

    // The parts that not every run needs. Jobs that find them at the same time find the same.
    private volatile @Nullable Dependence dependence;
    private volatile @Nullable Plan ofPrediction;

    /** Plans the nodes that a track or a product needs. */
    public Plan(List<Node> all) {
        this(all, true);
    }

    private Plan(List<Node> all, boolean forTrials) {
        this.all = all;
        this.forTrials = forTrials;
        List<Node> wanted = new ArrayList<>();
        for (Node node : all) {
            if (isWanted(node)) {
                wanted.add(node);
                wanted.addAll(coefficients(node));
                if (!forTrials && node.operation() instanceof Operation.Track track && track.witness() != null) {
                    wanted.add(track.witness());
                }
            }
        }
        nodes = Walk.ancestors(wanted, _ -> true);
        steps = Schedule.of(nodes, List.of(), this::coefficients);
        nodes.forEach(this::note);
        countLiveVectors();
        scalars = nodes.stream()
                .filter(node -> !node.isVector() && !(node.operation() instanceof Operation.Track))
                .toList();
    }

    /** A plan for the state evolution alone, which leaves out the measurements that only trials need. */
    public static Plan forPrediction(List<Node> all) {
        return new Plan(all, false);
    }

    /** The same for this plan's nodes. */
    public Plan forPrediction() {
        Plan found = ofPrediction;
        if (found == null) {
            boolean differs = !statistics.isEmpty() || nodes.stream().anyMatch(node -> measured(node) != null);
            found = forTrials && differs ? forPrediction(all) : this;
            ofPrediction = found;
        }
        return found;
    }

    public boolean isForTrials() {
        return forTrials;
    }

    /** The plan of the operations written before one. */
    public Plan before(Node node) {
        return new Plan(all.stream().filter(other -> other.id() < node.id()).toList(), forTrials);
    }

    /** The plan of the operations that do not depend on one. A series ends at its first value that does. */
    public Plan without(Node node) {
        Set<Node> lost = new HashSet<>(List.of(node));
        Set<String> ended = new HashSet<>();
        for (Node other : all) {
            boolean isLost = lost.contains(other) || other.inputs().stream().anyMatch(lost::contains);
            String series = other.operation() instanceof Operation.Track track ? track.title() : null;
            if (isLost || ended.contains(series)) {
                lost.add(other);
                Stream.ofNullable(series).forEach(ended::add);
            }
        }
        return new Plan(all.stream().filter(other -> !lost.contains(other)).toList(), forTrials);
    }

    /** One more than the largest node number. */
    public int nodeCount() {
        return all.isEmpty() ? 0 : all.getLast().id() + 1;
    }

    public List<Node> nodes() {
        return nodes;
    }

    public List<Step> steps() {
        return steps;
    }

    /** The steps from a formula's variable to its slope, or to its slope and curvature. */
    public List<Step> steps(Side.Formula formula, List<Node> roots) {
        return Objects.requireNonNull(formulas.get(key(formula, roots)));
    }

    public Collection<Space> spaces() {
        return spaces.values();
    }

    Space space(long length) {
        return spaces.computeIfAbsent(length, Space::new);
    }

    /** Both directions of each matrix in use, with the products and saddle updates that multiply by each. */
    public Map<Direction, List<Node>> products() {
        return products;
    }

    public List<Node> products(Direction direction) {
        return products.getOrDefault(direction, List.of());
    }

    public List<RandomMatrix> matrices() {
        return products.keySet().stream().map(Direction::matrix).distinct().toList();
    }

    /** The values of each series. */
    public Map<String, List<Node>> tracks() {
        return tracks;
    }

    /** The steps of each correlation and distribution, by its title. */
    public Map<String, List<Operation.Track>> statistics() {
        return statistics;
    }

    public boolean hasCorrelations() {
        return spaces().stream().anyMatch(space -> space.correlated > 0);
    }

    public Map<String, List<Node>> scalarTracks() {
        Map<String, List<Node>> series = new LinkedHashMap<>(tracks);
        series.values().removeIf(values -> values.getFirst().isVector());
        return series;
    }

    public List<Node> scalars() {
        return scalars;
    }

    public boolean hasSaddles() {
        return !nodesOf(Operation.Saddle.class).isEmpty();
    }

    /** Whether Definition 1 predicts all its matrices. */
    public boolean hasGaussianLimit() {
        return matrices().stream().allMatch(RandomMatrix::hasGaussianLimit);
    }

    /** The products of all directions, with two for each saddle update. */
    public int productCount() {
        return products.values().stream().mapToInt(List::size).sum();
    }

    public boolean isOperand(Node vector) {
        return operands.contains(vector);
    }

    public List<Node> nodesOf(Class<? extends Operation> kind) {
        return nodes.stream().filter(node -> kind.isInstance(node.operation())).toList();
    }

    private boolean hasGivenMatrix() {
        return matrices().stream().anyMatch(matrix -> matrix.given() != null);
    }

    /** A user's matrix and vector may depend on each other, which no state evolution covers. */
    public boolean predictable() {
        return !hasGivenMatrix() || nodesOf(Operation.Loaded.class).isEmpty();
    }

    /** A product's number among those of its direction. */
    public int place(Node product) {
        return Objects.requireNonNull(places.get(product));
    }

    /** The places of the opposite direction's products that the operand of a debiased product depends on. */
    public int[] causes(Node product) {

        Direction opposite = Objects.requireNonNull(direction(product)).opposite();
        return dependence().of(product.input(0)).stream()
                .filter(source -> opposite.equals(direction(source))
                        || (source.operation() instanceof Operation.Saddle saddle
                                && saddle.direction().matrix().equals(opposite.matrix())))
                .mapToInt(source -> Collections.binarySearch(products(opposite), source, Node.IN_ORDER))
                .toArray();
    }

    /** The measured Onsager term of a product, if this plan computes its coefficients. */
    public Operation.@Nullable Measured measured(Node node) {
        Operation.Measured measured = node.operation() instanceof Operation.Product product ? product.measured() : null;
        // Least squares cannot tell two terms apart once the iterate has become the signal, but derivatives can.
        return measured != null && (forTrials || measured.besidePlain()) ? measured : null;
    }

    /** The places s of the memory terms bₛₜ·fₛ that {@code debiased} removes from product t. */
    public IntPredicate removedTerms(Direction direction, int t) {
        List<Node> opposite = products(direction.opposite());
        boolean debiased = isDebiased(products(direction).get(t));
        return s -> debiased && s < opposite.size() && isDebiased(opposite.get(s));
    }

    public static boolean isDebiased(Node node) {
        return node.operation() instanceof Operation.Product product && product.debiased();
    }

    /** Whether a trial takes this product's Onsager term from the state evolution. */
    public static boolean needsPrediction(Node node) {
        return node.operation() instanceof Operation.Product product
                && product.debiased()
                && product.measured() == null;
    }

    private List<Node> coefficients(Node node) {
        Operation.Measured measured = measured(node);
        return measured == null ? List.of() : measured.coefficients();
    }

    private Dependence dependence() {
        Dependence found = dependence;
        if (found == null) {
            found = new Dependence();
            if (!found.add(nodes, productCount() > Graph.MAX_REMEMBERED ? Recall.WIDEST : Integer.MAX_VALUE)) {
                throw new InvalidProgramException("debiased needs a state evolution, and " + Recall.TOO_LONG);
            }
            dependence = found;
        }
        return found;
    }

    private static boolean isWanted(Node node) {
        return node.operation() instanceof Operation.Track || multiplies(node);
    }

    public static boolean multiplies(Node node) {
        return direction(node) != null;
    }

    /** The direction of a product or a saddle update; null for other nodes. */
    public static @Nullable Direction direction(Node node) {
        return switch (node.operation()) {
            case Operation.Product product -> product.direction();
            case Operation.Saddle saddle -> saddle.direction();
            default -> null;
        };
    }

    private void note(Node node) {
        if (node.isVector()) {
            space(node.length());
        }
        switch (node.operation()) {
            case Operation.Draw draw -> {
                space(node.length()).draws++;
                space(node.length()).normalDraws += draw.law() == Law.NORMAL ? 1 : 0;
            }
            case Operation.Whole _ -> space(node.length()).separable = false;
            case Operation.Track track
            when track.isStatistic() -> {
                statistics
                        .computeIfAbsent(track.title(), _ -> new ArrayList<>())
                        .add(track);
                space(node.input(0).length()).correlated += track.kind() == Operation.Track.Kind.CORRELATION ? 1 : 0;
            }
            case Operation.Track track ->
                tracks.computeIfAbsent(track.name(), _ -> new ArrayList<>()).add(node.input(0));
            case Operation.Product product -> {
                note(product.direction(), node);
                places.put(node, products(product.direction()).size() - 1);
                operands.add(node.input(0));
            }
            case Operation.Saddle saddle -> {
                note(saddle.direction(), node);
                note(saddle.direction().opposite(), node);
                note(saddle.rowSide(), space(saddle.direction().rows()));
                note(saddle.columnSide(), space(saddle.direction().columns()));
            }
            case Operation.Resolvent resolvent -> note(resolvent.side(), space(node.length()));
            default -> {}
        }
    }

    private void note(Direction direction, Node node) {
        Direction forward = new Direction(direction.matrix(), false);
        products.computeIfAbsent(forward, _ -> new ArrayList<>());
        products.computeIfAbsent(forward.opposite(), _ -> new ArrayList<>());
        products(direction).add(node);
        space(direction.columns()).operands++;
        space(direction.rows()).results++;
    }

    private void note(Side side, Space space) {
        space.solved = true;
        if (!(side instanceof Side.Formula formula)) {
            space.separable = false;
            return;
        }
        for (List<Node> roots : List.of(List.of(formula.slope()), List.of(formula.slope(), formula.curvature()))) {
            TreeSet<Node> body = new TreeSet<>(Node.IN_ORDER);
            roots.forEach(root -> body.addAll(Calculus.dependents(root, formula.variable())));
            formulas.put(key(formula, roots), Schedule.of(List.copyOf(body), roots, _ -> List.of()));
        }
    }

    private static List<Node> key(Side.Formula formula, List<Node> roots) {
        List<Node> key = new ArrayList<>(roots);
        key.add(formula.variable());
        return key;
    }

    private void countLiveVectors() {
        Map<Long, int[]> live = new HashMap<>();
        for (Step step : steps) {
            Node node = step.node();
            boolean waitsForScalar = node.isVector()
                    && step.reads().stream()
                            .anyMatch(read -> !read.isVector() && !read.inputs().isEmpty());
            // A product's operands go into the span or the matrix, and are counted there.
            boolean isProduct = node.operation() instanceof Operation.Product;
            if (isProduct) {
                step.frees().stream().filter(step.reads()::contains).forEach(freed -> count(live, freed, -1));
                Space from = space(node.input(0).length()), to = space(node.length());
                from.mostOperands = Math.max(from.mostOperands, step.results().size());
                to.mostResults = Math.max(to.mostResults, step.results().size());
            }
            if (Schedule.endsPass(node) || waitsForScalar) {
                live.forEach((length, count) -> {
                    Space space = space(length);
                    int result = node.operation() instanceof Operation.Whole && node.length() == length ? 1 : 0;
                    space.mostLive = Math.max(space.mostLive, count[0] + result);
                    space.mostLiveShared = Math.max(space.mostLiveShared, count[1] + 2 * result);
                });
            }
            step.results().forEach(result -> count(live, result, 1));
            step.frees().stream()
                    .filter(freed -> !(isProduct && step.reads().contains(freed)))
                    .forEach(freed -> count(live, freed, -1));
        }
    }

    private static void count(Map<Long, int[]> live, Node node, int change) {
        if (node.isVector()) {
            int[] count = live.computeIfAbsent(node.length(), _ -> new int[2]);
            count[0] += change;
            count[1] += node.dependsOnMatrix() ? 2 * change : change;
        }
    }
}

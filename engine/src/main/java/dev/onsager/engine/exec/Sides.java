package dev.onsager.engine.exec;

import dev.onsager.engine.graph.Node;
import dev.onsager.engine.graph.Side;
import dev.onsager.engine.plan.Plan;
import dev.onsager.engine.plan.Step;
import dev.onsager.engine.rows.Column;
import dev.onsager.engine.rows.Rows;
import dev.onsager.engine.saddle.CentredSide;
import dev.onsager.engine.saddle.ConvexSide;
import dev.onsager.engine.saddle.CustomSide;
import dev.onsager.engine.saddle.FormulaSide;
import java.util.List;

/** Binds the function on one side of a saddle update to the values of a process. */
final class Sides {
    private record InFrame(Plan plan, Frame frame, Side.Formula formula, Rows rows) implements FormulaSide.Evaluator {
        @Override
        public Column value(Node captured) {
            return frame.column(captured, rows);
        }

        @Override
        public Column[] at(Column point, List<Node> roots) {
            frame.set(formula.variable(), point.retain());
            List<Step> steps = plan.steps(formula, roots);
            for (Step step : steps) {
                frame.set(step.node(), frame.entrywise(step));
                step.frees().forEach(frame::free);
            }
            Column[] values = roots.stream().map(this::value).toArray(Column[]::new);
            steps.stream().map(Step::node).filter(roots::contains).forEach(frame::free);
            frame.free(formula.variable());
            return values;
        }
    }

    private Sides() {}

    /** {@code length} is that of the program's vectors, which a population's rows do not have. */
    static ConvexSide bind(Plan plan, Frame frame, Side side, boolean ofLoss, Rows rows, long length) {
        // No pass may run inside a formula's loop, so its scalars are computed now.
        side.captured().stream().filter(value -> !value.isVector()).forEach(frame::scalar);
        return switch (side) {
            case Side.Custom custom ->
                new CustomSide(
                        rows,
                        length,
                        custom,
                        custom.captured().stream().map(frame::vector).toList());
            case Side.Formula formula -> {
                FormulaSide bound = new FormulaSide(rows, formula, ofLoss, new InFrame(plan, frame, formula, rows));
                yield formula.intercept() ? new CentredSide(bound) : bound;
            }
        };
    }
}

package dev.onsager.engine.plan;

import static dev.onsager.engine.program.Functions.exp;
import static dev.onsager.engine.program.Functions.mean;
import static dev.onsager.engine.program.Functions.tanh;
import static org.assertj.core.api.Assertions.assertThat;

import dev.onsager.engine.graph.Graph;
import dev.onsager.engine.program.Expr;
import dev.onsager.engine.program.Model;
import dev.onsager.engine.program.Operator;
import dev.onsager.engine.program.Program;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlanTest {
    @Test
    void aChainOfSumsIsOneStep() {
        Plan plan = plan(p -> {
            Expr sum = p.normal(8);
            for (int i = 0; i < 20; i++) {
                sum = sum.minus(p.normal(8).times(i + 2));
            }
            p.track("sum", sum);
        });
        assertThat(plan.steps().stream().map(step -> step.terms().size()).filter(terms -> terms > 0))
                .containsExactly(21);
    }

    @Test
    void aRunningSumAcrossProductsKeepsOnlyItselfAlive() {
        Plan plan = plan(p -> {
            Operator a = p.goe("A", 8);
            Expr x = p.normal(8);
            Expr sum = p.zeros(8);
            for (int t = 0; t < 50; t++) {
                x = tanh(a.times(x));
                sum = sum.plus(x);
            }
            p.track("mean", mean(sum));
        });
        assertThat(plan.space(8).mostLive(1)).isEqualTo(1);
    }

    @Test
    void repeatedWorkIsDoneOnceAndUnusedWorkNever() {
        Plan plan = plan(p -> {
            Expr x = p.normal(8);
            Expr _ = exp(x);
            p.track("same", tanh(x).times(tanh(x)));
        });
        assertThat(names(plan)).containsOnlyOnce("tanh").doesNotContain("exp");
    }

    @Test
    void aMeanOfTheOperandSharesTheProductsPass() {
        Plan plan = plan(p -> {
            Expr f = p.normal(8);
            p.track("x", p.goe("A", 8).times(f).times(mean(f.pow(2))));
        });
        assertThat(names(plan)).containsSubsequence("mean", "the product with A");
    }

    private static List<String> names(Plan plan) {
        return plan.steps().stream().map(step -> step.node().describe()).toList();
    }

    private static Plan plan(Model model) {
        return new Plan(Graph.of(Program.of(model)).nodes());
    }
}

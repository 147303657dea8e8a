package dev.onsager.cli.format;

import static dev.onsager.engine.result.Bounds.Quantity.CONFIDENCE;
import static dev.onsager.engine.result.Bounds.Quantity.COVARIANCE_ERROR;
import static dev.onsager.engine.result.Bounds.Quantity.DELTA1;
import static dev.onsager.engine.result.Bounds.Quantity.DELTA2;
import static dev.onsager.engine.result.Bounds.Quantity.LEMMA14;
import static dev.onsager.engine.result.Bounds.Quantity.LIPSCHITZ_F;
import static dev.onsager.engine.result.Bounds.Quantity.LIPSCHITZ_G;
import static dev.onsager.engine.result.Bounds.Quantity.LOWER;
import static dev.onsager.engine.result.Bounds.Quantity.PSI1;
import static dev.onsager.engine.result.Bounds.Quantity.PSI2;
import static dev.onsager.engine.result.Bounds.Quantity.RESIDUAL;
import static dev.onsager.engine.result.Bounds.Quantity.UPPER;

import dev.onsager.engine.result.Bounds;
import dev.onsager.engine.result.CouplingError;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a coupled run found, in sentences and a few rows that explain themselves. */
public final class CouplingText {
    /** Follows an upper bound that says nothing. */
    public static final String VACUOUS = "vacuous: it exceeds ‖X‖ + ‖Y‖";

    private CouplingText() {}

    /** From one trial, a distance is known to its first digits only. */
    static String distance(double value, @Nullable Double error) {
        return error == null ? Text.digits(value, 2) : Text.value(value, error);
    }

    static String share(double part, double whole) {
        return whole == 0 ? Text.WITHHELD : Text.digits(100 * part / whole, 2) + "%";
    }

    static String totals(Map<String, CouplingError> couplings) {
        StringBuilder lines = new StringBuilder(
                couplings.isEmpty()
                        ? ""
                        : "X is a tracked vector over all steps of the run, and Y the Gaussian process that is coupled to it.\n");
        couplings.forEach((name, coupling) -> {
            Double se = coupling.totalSe();
            CouplingError.Norms norms = coupling.norms();
            lines.append(Text.paragraph(
                    "",
                    "For " + name + ", ‖X − Y‖ = " + distance(coupling.total(), se)
                            + (se == null ? "" : " ± " + Text.error(se))
                            + (norms == null
                                    ? ""
                                    : ", which is " + share(coupling.total(), norms.method()) + " of ‖X‖ = "
                                            + Text.digits(norms.method(), 3))
                            + "."));
        });
        return lines.toString();
    }

    static String bounds(Bounds bounds, boolean isMismatched) {
        Map<Bounds.Quantity, Double> values = bounds.values();
        StringBuilder lines = new StringBuilder();
        BiConsumer<Bounds.Quantity, String[]> row = (quantity, words) -> {
            if (values.containsKey(quantity)) {
                String remark = bounds.vacuous().contains(quantity) ? VACUOUS : words[1];
                lines.append(String.format(Locale.ROOT, "  %-24s %9s   %s", words[0], number(values, quantity), remark)
                                .stripTrailing())
                        .append('\n');
            }
        };
        if (values.containsKey(RESIDUAL)) {
            lines.append(Text.paragraph(
                    "", "Why " + bounds.track() + (isMismatched ? " stays close, or does not:" : " stays close:")));
        }
        row.accept(RESIDUAL, new String[] {"‖Y − AF − G‖₂,₁", "the residual: how far Y is from obeying the method"});
        row.accept(DELTA1, new String[] {"Δ₁", "the error in the memory terms"});
        row.accept(COVARIANCE_ERROR, new String[] {
            "√n‖Sₙ − I‖", "the error in the covariance; with its constant, Δ₂ = " + number(values, DELTA2)
        });
        if (isMismatched) {
            row.accept(PSI1, new String[] {"ψ₁", "the mismatch in the drift"});
            row.accept(PSI2, new String[] {"ψ₂", "the mismatch in the covariance"});
        }
        if (values.containsKey(LEMMA14)) {
            lines.append(Text.paragraph(
                    "",
                    "Upper bounds on ‖X − Y‖ at " + share(values.getOrDefault(CONFIDENCE, 0.0), 1)
                            + " confidence, with the " + (bounds.derived() ? "derived" : "given")
                            + " Lipschitz constants f " + number(values, LIPSCHITZ_F) + " and g "
                            + number(values, LIPSCHITZ_G) + ":"));
        }
        row.accept(LEMMA14, new String[] {"Lemma 14", ""});
        row.accept(UPPER, new String[] {"Theorem 4", ""});
        String reason = bounds.omitted().get(values.containsKey(LEMMA14) ? UPPER : LEMMA14);
        if (reason != null) {
            lines.append(Text.paragraph(
                    "",
                    (values.containsKey(LEMMA14) ? "Theorem 4 does not apply: " : "There is no upper bound: ") + reason
                            + "."));
        }
        double[] wasserstein = bounds.wasserstein();
        if (wasserstein != null) {
            lines.append("Lower bounds for every coupling, given the draws, which fix the operands:\n");
            row.accept(LOWER, new String[] {"Corollary 7", "on E‖X − Y‖²"});
            lines.append(Text.paragraph(
                    "  Theorem 6, on ‖xₜ − yₜ‖ by step: ",
                    Arrays.stream(wasserstein)
                            .limit(10)
                            .mapToObj(w -> Text.digits(w, 3))
                            .collect(Collectors.joining(" ", "", wasserstein.length > 10 ? " …" : ""))));
        }
        return lines.toString();
    }

    private static String number(Map<Bounds.Quantity, Double> values, Bounds.Quantity quantity) {
        return Text.digits(values.getOrDefault(quantity, Double.NaN), 2);
    }
}

package dev.onsager.cli.format;

import dev.onsager.script.Numbers;
import dev.onsager.study.Threshold;
import dev.onsager.study.ThresholdResult;
import dev.onsager.study.ThresholdResult.Bracket;
import dev.onsager.study.ThresholdResult.Longer;
import org.jspecify.annotations.Nullable;

/** A threshold and the parts of its error, for the terminal. */
public final class ThresholdTable {
    private ThresholdTable() {}

    public static String render(Threshold search, ThresholdResult found) {
        StringBuilder text = new StringBuilder(Text.paragraph(
                "",
                "threshold: " + found.parameter() + " = " + Text.value(found.threshold()) + " ± "
                        + Text.error(found.error()) + "; " + search.where() + " holds "
                        + (found.holdsBelow() ? "below" : "above") + " it"));
        text.append(Text.paragraph("  bracket    ", range(found.bracket())));
        text.append(Text.paragraph(
                "  particles  ",
                "± " + Text.error(found.particleError()) + ", with " + found.particles() + " in each of "
                        + Text.count(found.evaluations(), "prediction")));
        Longer longer = found.longer();
        text.append(Text.paragraph(
                "  horizon    ",
                longer == null
                        ? "not checked"
                        : "± " + Text.error(found.horizonError()) + "; at " + longer.horizon() + "="
                                + Numbers.text(longer.steps()) + " the bracket is " + range(longer.bracket())));
        return text + Text.notes(found.notes());
    }

    private static String range(@Nullable Bracket bracket) {
        return bracket == null
                ? "outside the interval"
                : Text.value(bracket.low()) + " to " + Text.value(bracket.high());
    }
}

package dev.onsager.cli;

import dev.onsager.cli.Arguments.Setting;
import dev.onsager.engine.Onsager;
import dev.onsager.engine.Options;
import dev.onsager.engine.Run;
import dev.onsager.engine.program.InvalidProgramException;
import dev.onsager.engine.result.Prediction;
import dev.onsager.script.Script;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "couple",
        description = "Simulate, and measure the distance to the coupled comparison process.",
        footer = """

                Examples:
                  onsager couple sk-tap --set n=20000 --matrix stored
                  onsager couple autoregressive --lipschitz 0,1.2,1.2 --trials 20
                  onsager couple sk-tap --set n=1e5 --compare beta=1.4""")
final class CoupleCommand extends RunCommand {
    @Option(
            names = "--compare",
            paramLabel = "NAME=VALUE",
            converter = Arguments.ToSetting.class,
            description = "Couple to the state evolution at this value of a param, in place of the method's own.")
    List<Setting> changes = new ArrayList<>();

    CoupleCommand() {
        super(Run.COUPLE);
    }

    @Override
    Map<String, Double> comparison() {
        return Setting.toMap(changes);
    }

    @Override
    Options prepare(Onsager engine, Script script, Options options) {
        if (changes.isEmpty()) {
            return options;
        }
        Prediction other = engine.prediction(source.program(script, comparison()), options);
        if (other == null) {
            throw new InvalidProgramException("--compare needs a state evolution, and this program has none");
        }
        return options.withComparison(other.evolution());
    }
}

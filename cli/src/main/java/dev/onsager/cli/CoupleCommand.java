package dev.onsager.cli;

import dev.onsager.cli.Arguments.Setting;
import dev.onsager.engine.Run;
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
            description = "Couple to the comparison process at this value of a param, in place of the method's own.")
    List<Setting> changes = new ArrayList<>();

    CoupleCommand() {
        super(Run.COUPLE);
    }

    @Override
    Map<String, Double> comparison() {
        return Setting.toMap(changes);
    }
}

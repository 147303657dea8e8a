package dev.onsager.cli;

import dev.onsager.engine.Run;
import picocli.CommandLine.Command;

@Command(name = "predict", description = "Compute a program's state evolution.", footer = """

                Examples:
                  onsager predict z2-sync --set snr=1.2 --set T=30
                  onsager predict mine.ons --particles 1e7 --json""")
final class PredictCommand extends RunCommand {
    PredictCommand() {
        super(Run.PREDICT);
    }
}

package dev.onsager.cli;

import dev.onsager.engine.Run;
import picocli.CommandLine.Command;

@Command(name = "simulate", description = "Run a program on random matrices, beside its prediction.", footer = """

                Examples:
                  onsager simulate sparse-amp --set d=1e5 --trials 20
                  onsager simulate mine.ons --out results --save""")
final class SimulateCommand extends RunCommand {
    SimulateCommand() {
        super(Run.SIMULATE);
    }
}

package dev.onsager.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class TerminalProgressTest {
    @Test
    void showsTheShareDoneAndTheTimeLeftThenClearsItsLine() {
        assertThat(shown(true, Duration.ZERO))
                .containsPattern("\rtrials +75% .*\\(\\d+:\\d\\d:\\d\\d / \\d+:\\d\\d:\\d\\d\\) left")
                .doesNotContain("\n")
                .matches("(?s).*\r +\r");
    }

    @Test
    void isSilentOffATerminalAndForAQuickRun() {
        assertThat(shown(false, Duration.ZERO)).isEmpty();
        assertThat(shown(true, Duration.ofDays(1))).isEmpty();
    }

    private static String shown(boolean terminal, Duration patience) {
        StringWriter err = new StringWriter();
        Invocation invocation = new Invocation(
                List.of(),
                Path.of(""),
                new PrintWriter(Writer.nullWriter()),
                new PrintWriter(err),
                terminal,
                Caller.SHELL);
        try (TerminalProgress progress = new TerminalProgress(invocation, patience)) {
            progress.update("trials", 0.25);
            progress.update("trials", 0.75);
            // A new phase draws the earlier one's bar a last time.
            progress.update("report", 0);
        }
        return err.toString();
    }
}

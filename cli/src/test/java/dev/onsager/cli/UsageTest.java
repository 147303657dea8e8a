package dev.onsager.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.onsager.cli.format.Text;
import dev.onsager.script.Examples;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UsageTest extends CommandTest {
    @ParameterizedTest
    @ValueSource(strings = {"predict", "simulate", "couple", "sweep", "threshold", "examples", "serve", "completion"})
    void everyCommandIsListedAndHasAnExample(String command) {
        assertThat(shell.ok("--help").out()).containsPattern("(?m)^  " + command + " ");
        assertThat(shell.ok(command + " --help").out()).containsPattern("(?s)Examples?:.*onsager " + command);
    }

    @Test
    void printsTheVersion() {
        assertThat(shell.ok("--version").out()).startsWith("onsager ").hasLineCount(1);
    }

    @Test
    void completionKnowsOptionsChoicesAndExamples() {
        assertThat(shell.ok("completion").out()).contains("complete -F", "--lipschitz", "\"streamed\"", "\"sk-tap\"");
    }

    @Test
    void listsEveryExample() {
        assertThat(shell.ok("examples").out().lines().map(line -> line.substring(0, line.indexOf(' '))))
                .containsExactlyElementsOf(Examples.names());
    }

    @Test
    void aPrintedExampleRunsAsTheExampleDoes() throws IOException {
        shell.write("my copy.ons", shell.ok("examples power").out());
        assertThat(shell.ok("predict 'my copy.ons' --json").json().get("tracks"))
                .isEqualTo(shell.ok("predict power --json").json().get("tracks"));
    }

    @Test
    void aFolderDoesNotHideAnExampleButAFileDoes() throws IOException {
        Files.createDirectory(shell.path("power"));
        assertThat(shell.ok("predict power").out()).contains("moment");
        shell.write("sk-tap", "track('mine', mean(ones(3)))");
        assertThat(shell.ok("predict sk-tap").out()).contains("mine");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ""                                           | subcommand
            predct power                                 | predict
            predict                                      | PROGRAM
            predict sk-tapp                              | sk-tap
            predict missing.ons                          | there is no file missing.ons
            predict .                                    | is a folder
            predict power --trails 3                     | --trials
            predict power --set n                        | NAME=VALUE
            predict power --set n=10,T=3                 | repeat the option
            predict power --set n=1,5                    | '1,5' is not a number
            predict power --set n=NaN                    | is not a number
            predict power --set n=1e999                  | finite
            predict power --set m=3                      | unknown parameter m
            simulate power --trials 0                    | whole number from 1
            simulate power --trials 2.5                  | whole number
            simulate power --trials 1e999999999          | whole number
            simulate power --threads 0                   | --threads
            simulate power --matrix dense                | auto, stored, streamed, lazy
            simulate power --memory lots                 | 8g
            simulate power --out ''                      | name is empty
            simulate power --save                        | --out
            predict power --save --out run               | no arrays
            simulate power --matrix stored --memory 100m | memory
            couple power --lipschitz 1                   | two or three
            couple power --lipschitz=-1,1                | at least 0
            couple power --compare m=1                   | unknown parameter m
            couple prox-logistic --compare eta=1         | only to its own
            examples nothing-like-it                     | no example
            """)
    void aMistakeIsRefusedWithItsCause(String command, String cause) {
        assertThat(shell.refused(command))
                .startsWith("onsager: ")
                .contains(cause)
                .hasSizeLessThan(600);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            predict p.ons --trials 2                                | --trials has no effect
            predict p.ons --matrix lazy                             | --matrix has no effect
            simulate p.ons --lipschitz 1,1                          | --lipschitz has no effect
            sweep p.ons --over a=1 --out o --lipschitz 1,1          | --lipschitz has no effect
            sweep p.ons --over a=1 --out o --run predict --trials 2 | --trials has no effect
            simulate p.ons --out o --save                           | --save found no arrays
            """)
    void anOptionThatDoesNothingSaysSo(String command, String message) throws IOException {
        shell.write("p.ons", "a = param(1)\ntrack('m', mean(a * ones(3)))\n");
        assertThat(shell.ok(command).err()).contains(message);
    }

    @Test
    void aNameIsSetAsTheProgramSpellsIt() throws IOException {
        String micro = "\u00b5";
        shell.write("p.ons", micro + " = param(1)\ntrack('m', mean(" + micro + " * ones(3)))\n");
        assertThat(shell.ok("predict p.ons --set " + micro + "=1_234.5").out()).contains("1234.50");
        assertThat(shell.ok("threshold p.ons --where m>2 --over " + micro + "=1:4")
                        .out())
                .contains("holds above");
    }

    @Test
    void aMistakeInAProgramNamesItsPlace() throws IOException {
        shell.write("p.ons", "x = normal(10)\ntrack('m', mean(x ^ 2))\n");
        assertThat(shell.refused("predict p.ons")).contains("line 2, column 19", "**");
    }

    @Test
    void aFullDiskIsReportedAndAClosedPipeIsNot() {
        assertThat(examplesInto(new IOException("No space left on device"))
                        .expect(2)
                        .err())
                .contains("standard output", "No space left");
        assertThat(examplesInto(new IOException("Broken pipe")).expect(0).err()).isEmpty();
    }

    @Test
    void runningOutOfHeapIsAShortMessage() {
        assertThat(examplesInto(new OutOfMemoryError("Java heap space"))
                        .expect(2)
                        .err())
                .contains("out of memory", "-Xmx");
    }

    @Test
    void anInterruptEndsARunAndLeavesNoFiles() throws Exception {
        FutureTask<Shell.Finished> run =
                new FutureTask<>(() -> shell.run("couple power --set n=2000 --trials 1e6 --out run --save"));
        Thread thread = Thread.ofPlatform().start(run);
        while (!run.isDone() && Files.notExists(shell.path("run/.onsager/unfinished/x.npy"))) {
            Thread.sleep(10);
        }
        assertThat(shell.refused("predict power --out run")).contains("another run is writing there");
        thread.interrupt();
        assertThat(run.get().expect(130).err()).contains("interrupted");
        assertThat(shell.path("run")).doesNotExist();
    }

    private Shell.Finished examplesInto(Throwable failure) {
        OutputStream failing = new OutputStream() {
            private boolean failed;

            @Override
            public void write(int oneByte) throws IOException {
                if (failed) {
                    return;
                }
                failed = true;
                if (failure instanceof IOException e) {
                    throw e;
                }
                throw (Error) failure;
            }
        };
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status = Main.run(List.of("examples"), shell.directory(), failing, err, false);
        return new Shell.Finished(status, "", err.toString(UTF_8));
    }

    @Test
    void aDashReadsTheProgramFromStandardInput() {
        InputStream before = System.in;
        try {
            System.setIn(new ByteArrayInputStream("track('a', 7)".getBytes(StandardCharsets.UTF_8)));
            assertThat(shell.ok("predict - --json")
                            .json()
                            .at("/tracks/a/predicted/0")
                            .asDouble())
                    .isEqualTo(7);
        } finally {
            System.setIn(before);
        }
    }

    @Test
    void aSmallAmountOfMemoryNeedsItsUnit() {
        assertThat(shell.refused("predict sk-tap --memory 512")).contains("512m", "512g");
    }

    @Test
    void adviceOnParticlesCanBeFollowed() {
        Matcher advice = Pattern.compile("such as (\\d+)").matcher(shell.refused("predict sk-tap --memory 4m"));
        assertThat(advice.find()).isTrue();
        shell.ok("predict sk-tap --memory 4m --particles " + advice.group(1));
        assertThat(shell.refused("predict local-amp --memory 100k")).contains("no number of particles would fit");
    }

    @Test
    void aGridHasShortLabels() {
        assertThat(Text.label(Map.of("a", 0.36 / 7))).isEqualTo("a=0.0514286");
        assertThat(Text.label(1.0000001)).isEqualTo("1.0000001");
    }
}

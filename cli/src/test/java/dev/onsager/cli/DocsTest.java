package dev.onsager.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs what the README and docs/ show, each page in order and in a folder of its own: python and ons blocks as
 * programs, java blocks as snippets, and lines that start with ./onsager as commands. Comments on the lines before a
 * block steer it:
 *
 * <pre>{@code
 * <!-- test: skip -->                not run
 * <!-- test: with --set n=1000 -->   options added to each command, or to the program's prediction
 * <!-- test: file tap.ons -->        saved under that name, for later commands
 * }</pre>
 */
class DocsTest {
    private static final Path ROOT = Path.of("..");
    private static final Pattern BLOCK =
            Pattern.compile("(?ms)((?:^ *<!-- test: [^\\n]*-->\\s*?\\n)*)^ *```(\\w*)[^\\n]*\\n(.*?)^ *```");
    private static final Pattern COMMAND = Pattern.compile("(?m)^ *(?:\\$ )?\\./onsager +(.*)$");

    @TestFactory
    List<DynamicNode> pages(@TempDir Path scratch) throws IOException {
        List<Path> pages = new ArrayList<>();
        for (Path folder : List.of(ROOT, ROOT.resolve("docs"))) {
            try (Stream<Path> files = Files.list(folder)) {
                files.filter(file -> file.toString().endsWith(".md")).sorted().forEach(pages::add);
            }
        }
        List<DynamicNode> nodes = new ArrayList<>();
        for (Path page : pages) {
            String name = page.getFileName().toString();
            Shell shell = new Shell(Files.createDirectory(scratch.resolve(name)));
            String text = Files.readString(page);
            List<DynamicNode> blocks = new ArrayList<>();
            for (Matcher found = BLOCK.matcher(text); found.find(); ) {
                Block block = new Block(found.group(1), found.group(2), found.group(3));
                String place =
                        name + ":" + text.substring(0, found.start(3)).lines().count();
                if (block.isRun()) {
                    blocks.add(dynamicTest(place, naming(place, () -> block.run(shell))));
                }
            }
            nodes.add(dynamicContainer(name, blocks));
        }
        return nodes;
    }

    /** Surefire reports a dynamic test by its number alone. */
    private static Executable naming(String place, Executable test) {
        return () -> {
            try {
                test.execute();
            } catch (Exception | AssertionError e) {
                throw new AssertionError(place + ": " + e, e);
            }
        };
    }

    private record Block(String markers, String language, String body) {
        boolean isRun() {
            return marker("skip") == null
                    && (isProgram()
                            || language.equals("java")
                            || marker("file") != null
                            || COMMAND.matcher(body).find());
        }

        void run(Shell shell) throws Exception {
            String file = Objects.requireNonNullElse(marker("file"), "block.ons");
            shell.write(file, body);
            if (isProgram()) {
                command(shell, "predict " + file);
            } else if (language.equals("java")) {
                JavaSnippet.run(body, shell.directory());
            } else {
                for (Matcher line = COMMAND.matcher(body.replace("\\\n", " ")); line.find(); ) {
                    command(shell, line.group(1));
                }
            }
        }

        /** A comment or a pipe ends the command, and > saves its output. */
        private void command(Shell shell, String line) throws IOException {
            List<String> words = Shell.words(line);
            List<String> arguments = new ArrayList<>(
                    words.stream().takeWhile(word -> !word.matches("#.*|[|>]")).toList());
            arguments.addAll(Shell.words(Objects.requireNonNullElse(marker("with"), "")));
            String out = shell.run(arguments).expect(0).out();
            assertThat(out).isNotEmpty();
            if (words.contains(">")) {
                shell.write(words.get(words.indexOf(">") + 1), out);
            }
        }

        private boolean isProgram() {
            return language.equals("python") || language.equals("ons");
        }

        private String marker(String kind) {
            Matcher marker =
                    Pattern.compile("<!-- test: " + kind + " ?(.*?) *-->").matcher(markers);
            return marker.find() ? marker.group(1) : null;
        }
    }
}

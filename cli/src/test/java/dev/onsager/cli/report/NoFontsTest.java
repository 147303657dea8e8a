package dev.onsager.cli.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jsoup.Jsoup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs a JVM whose fontconfig lists no fonts, as in a slim container. */
@EnabledOnOs(OS.LINUX)
class NoFontsTest {
    @Test
    void theNumbersAreReportedWithAWarning(@TempDir Path folder) throws Exception {
        ProcessBuilder java = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "--add-modules=jdk.incubator.vector",
                        "-Duser.home=" + folder,
                        "-cp",
                        System.getProperty("java.class.path"),
                        Child.class.getName(),
                        folder.toString())
                .redirectErrorStream(true);
        Path empty = Files.writeString(folder.resolve("fonts.conf"), "<fontconfig></fontconfig>");
        java.environment().put("FONTCONFIG_FILE", empty.toString());
        Process process = java.start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);

        assertThat(process.waitFor()).as(output).isZero();
        assertThat(output).contains("no fonts", "fontconfig").doesNotContain("\tat ");
        assertThat(Jsoup.parse(folder.resolve("report.html")).text()).contains("no fonts", "0.625000");
        assertThat(folder.resolve("charts")).doesNotExist();
    }

    static final class Child {
        private Child() {}

        public static void main(String[] arguments) throws IOException {
            var result = Samples.run(Map.of("q", Samples.track(0.5, 0.625)), 2);
            new Report("demo", "", "")
                    .write(Path.of(arguments[0]), result, null, Samples.z("A", 10, 2))
                    .forEach(System.out::println);
        }
    }
}

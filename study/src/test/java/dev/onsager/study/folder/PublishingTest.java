package dev.onsager.study.folder;

import static dev.onsager.study.Studies.contents;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PublishingTest {
    private static final List<String> EARLIER = List.of("a", "charts/b", "result.json");
    private static final List<String> LATER = List.of("a", "charts/c", "d", "result.json");

    @TempDir
    Path folder;

    private Map<Path, String> before;

    @BeforeEach
    void publishAResult() throws IOException {
        try (OutputFolder output = OutputFolder.open(folder, List.of())) {
            stage(output.staging(), EARLIER, "earlier");
            output.replaceResult();
        }
        before = contents(folder);
    }

    @Test
    void oneFileInTheWayStopsAll() throws IOException {
        try (OutputFolder output = OutputFolder.open(folder, List.of())) {
            stage(output.staging(), LATER, "later");
            Files.writeString(folder.resolve("d"), "mine");
            assertThatThrownBy(output::replaceResult).hasMessageContaining("in the way: d.");
        }
        before.put(folder.resolve("d"), "mine");
        assertThat(contents(folder)).isEqualTo(before);
    }

    /** A file that is missing from the stage stops the swap at that move, and nothing tidies up, as after kill -9. */
    @ParameterizedTest
    @ValueSource(strings = {"a", "charts/c", "d", "result.json"})
    void aSwapThatStopsHalfwayIsUndoneByTheNextWriter(String stopAt) throws IOException {
        Exchange exchange = new Exchange(folder, folder.resolve(".onsager"));
        stage(exchange.staging, LATER, "later");
        List<Receipt> incoming = new ArrayList<>();
        for (String name : LATER) {
            incoming.add(Receipt.of(exchange.staging, name));
        }
        Files.delete(exchange.staging.resolve(stopAt));
        assertThatThrownBy(() -> exchange.swap(exchange.receipts(), List.of(), incoming))
                .isInstanceOf(IOException.class);
        assertThat(folder.resolve("result.json")).doesNotExist();

        OutputFolder.open(folder, List.of()).close();
        assertThat(contents(folder)).isEqualTo(before);
    }

    @Test
    void anUpdateLeavesTheOtherFilesAndStillKnowsThem() throws IOException {
        try (OutputFolder output = OutputFolder.open(folder, List.of())) {
            stage(output.staging(), List.of("a"), "later");
            output.updateResult();
            assertThat(output.published()).containsExactlyInAnyOrderElementsOf(EARLIER);
        }
        assertThat(folder.resolve("a")).hasContent("later");
        assertThat(folder.resolve("charts/b")).hasContent("earlier");
    }

    private static void stage(Path staging, List<String> names, String text) throws IOException {
        for (String name : names) {
            Files.createDirectories(staging.resolve(name).getParent());
            Files.writeString(staging.resolve(name), text);
        }
    }
}

package dev.onsager.study.folder;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.onsager.study.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On a file system without locks. ResumeTest covers one that has them. */
class FolderLockTest {
    private static final FolderLock.Locks NO_LOCKS = (_, _) -> FolderLock.Answer.UNSUPPORTED;

    @TempDir
    Path claims;

    /** Takes the folder, says so, and waits to be killed. */
    static final class Holder {
        public static void main(String[] args) throws IOException {
            try (FolderLock _ = FolderLock.acquire(Path.of(args[0]), NO_LOCKS)) {
                System.out.println("holding");
                System.in.readAllBytes();
            }
        }
    }

    @Test
    void aProcessKeepsOthersOutUntilItIsKilled() throws Exception {
        Process holder = Jvm.start(Holder.class, claims);
        try {
            assertThat(holder.inputReader(UTF_8).lines().anyMatch("holding"::equals))
                    .isTrue();
            assertThatThrownBy(() -> FolderLock.acquire(claims, NO_LOCKS))
                    .hasMessageContainingAll("another run is writing there", "process " + holder.pid());
            // A machine that does have locks must not take the absence of one for a death.
            assertThatThrownBy(() -> FolderLock.acquire(claims)).hasMessageContaining("another run");
        } finally {
            holder.destroyForcibly().waitFor();
        }
        FolderLock.acquire(claims, NO_LOCKS).close();
        assertThat(claims).isEmptyDirectory();
    }

    @Test
    void aSecondWriterInTheSameProcessIsKeptOut() throws IOException {
        try (FolderLock _ = FolderLock.acquire(claims, NO_LOCKS)) {
            assertThatThrownBy(() -> FolderLock.acquire(claims, NO_LOCKS)).hasMessageContaining("another run");
            assertThat(claims).isNotEmptyDirectory();
        }
        assertThat(claims).isEmptyDirectory();
    }

    @Test
    void aClaimFromAnotherMachineStandsUntilItIsDeletedAsTheMessageSays() throws IOException {
        Path claim = Files.writeString(claims.resolve("writer-2000000000-1"), "not locked, on another-node");
        assertThatThrownBy(() -> FolderLock.acquire(claims, NO_LOCKS))
                .hasMessageContainingAll("process 2000000000 on another-node", "delete " + claim);
        try (Stream<Path> left = Files.list(claims)) {
            assertThat(left).containsExactly(claim);
        }
        Files.delete(claim);
        FolderLock.acquire(claims, NO_LOCKS).close();
    }

    @Test
    void aLockThatCannotBeAskedAboutCountsAsHeld() throws IOException {
        Files.writeString(claims.resolve("writer-2000000000-1"), "locked");
        assertThatThrownBy(() -> FolderLock.acquire(claims, NO_LOCKS)).hasMessageContaining("delete");
        FolderLock.acquire(claims).close();
        assertThat(claims).isEmptyDirectory();
    }
}

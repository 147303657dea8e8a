package dev.onsager.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.apache.spark.SparkConf;
import org.junit.jupiter.api.Test;

/** The arithmetic on Spark's settings. Nothing here connects to a master. */
class ShareTest {
    private static final long GIB = 1L << 30;
    private static final List<long[]> MACHINES = List.of(new long[] {16, 64 * GIB}, new long[] {8, 16 * GIB});

    @Test
    void anExecutorsOffHeapMemoryIsSplitAmongItsTasks() {
        SparkConf conf = SparkProvider.configuration("yarn", 4, 24 * GIB);
        assertThat(Share.of(conf, List.of(13, 13), MACHINES, 0)).isEqualTo(new Share(4, 8 * GIB, 3));
    }

    @Test
    void withoutASettingACoreGetsItsPartOfTheTightestMachine() {
        SparkConf conf = SparkProvider.configuration("spark://127.0.0.1:7077", 2, 0);
        assertThat(Share.of(conf, List.of(4, 4), MACHINES, 0)).isEqualTo(new Share(2, 4 * GIB, 2));
    }

    @Test
    void moreTasksThanProcessorsStillFitTheMachine() {
        SparkConf conf = SparkProvider.configuration("local[32]", 0, 0);
        assertThat(Share.of(conf, List.of(32), MACHINES.subList(0, 1), 0)).isEqualTo(new Share(1, 2 * GIB, 32));
    }

    @Test
    void theDataHasItsRoomOnceInEachExecutor() {
        SparkConf conf = SparkProvider.configuration("yarn", 1, 24 * GIB);
        assertThat(Share.of(conf, List.of(2, 4), MACHINES, 4 * GIB)).isEqualTo(new Share(1, 5 * GIB, 4));
        assertThatThrownBy(() -> Share.of(conf, List.of(4), MACHINES, 24 * GIB))
                .hasMessageContaining("data files need");
    }

    @Test
    void anExecutorInsideTheDriverLeavesRoomForTheDriversCopy() {
        SparkConf conf = SparkProvider.configuration("local[4]", 1, 24 * GIB);
        assertThat(Share.of(conf, List.of(4), MACHINES, 4 * GIB)).isEqualTo(new Share(1, 4 * GIB, 4));
    }

    @Test
    void containersMustReserveTheMemory() {
        assertThatThrownBy(() -> Share.of(SparkProvider.configuration("yarn", 0, 0), List.of(1), MACHINES, 0))
                .hasMessageContaining("give --memory");
    }

    @Test
    void anOldJavaOnTheExecutorsIsNamed() {
        Exception thrown = new Exception(
                "Job aborted due to stage failure",
                new UnsupportedClassVersionError("dev/onsager/spark/SparkSite has class file version 69.0"));
        assertThat(Failures.explain("a first task", thrown)).hasMessageContaining("Install JDK 25 on the workers");
    }
}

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
        SparkConf conf = SparkProvider.configuration("yarn", 4, 24 * GIB).set("spark.executor.cores", "13");
        assertThat(Share.of(conf, 26, MACHINES)).isEqualTo(new Share(4, 8 * GIB, 3));
    }

    @Test
    void withoutASettingACoreGetsItsPartOfTheTightestMachine() {
        SparkConf conf =
                SparkProvider.configuration("spark://127.0.0.1:7077", 2, 0).set("spark.executor.cores", "4");
        assertThat(Share.of(conf, 24, MACHINES)).isEqualTo(new Share(2, 4 * GIB, 2));
    }

    @Test
    void moreTasksThanProcessorsStillFitTheMachine() {
        SparkConf conf = SparkProvider.configuration("local[32]", 0, 0);
        assertThat(Share.of(conf, 32, MACHINES.subList(0, 1))).isEqualTo(new Share(1, 2 * GIB, 32));
    }

    @Test
    void containersMustReserveTheMemory() {
        assertThatThrownBy(() -> Share.of(SparkProvider.configuration("yarn", 0, 0), 2, MACHINES))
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

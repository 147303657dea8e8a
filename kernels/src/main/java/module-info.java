import org.jspecify.annotations.NullMarked;

/** SIMD linear algebra, random numbers and entrywise functions on off-heap memory. */
@NullMarked
module dev.onsager.kernels {
    requires static transitive org.jspecify;
    requires jdk.incubator.vector;
    requires jdk.management;

    exports dev.onsager.kernels;
}

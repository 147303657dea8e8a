import org.jspecify.annotations.NullMarked;

/** SIMD linear algebra, random numbers and entrywise functions on off-heap memory. */
@NullMarked
@SuppressWarnings("exports") // JSpecify is needed to compile this module, and not to use it.
module dev.onsager.kernels {
    requires static org.jspecify;
    requires jdk.incubator.vector;
    requires jdk.management;

    exports dev.onsager.kernels;
}

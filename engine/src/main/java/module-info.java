import org.jspecify.annotations.NullMarked;

/** Programs, state evolution, simulation and the Gaussian coupling. */
@NullMarked
module dev.onsager.engine {
    requires static transitive org.jspecify;
    requires transitive dev.onsager.kernels;
    requires hipparchus.core;
    requires jdk.management;

    exports dev.onsager.engine;
    exports dev.onsager.engine.program;
    exports dev.onsager.engine.result;
}

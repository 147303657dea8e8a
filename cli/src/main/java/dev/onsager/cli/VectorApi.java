package dev.onsager.cli;

/**
 * Loads the Vector API once the JVM has started. With --add-modules the JVM would print a warning that no flag turns
 * off, and could not start from its archived boot layer, which costs 0.04 s of a small prediction's 1.3 s on two Zen 3
 * cores. This is the method by which the JVM loads its own agents' modules: the boot loader defines the classes, so the
 * compiler treats them just the same.
 */
final class VectorApi {
    private static final String MODULE = "jdk.incubator.vector";

    private VectorApi() {}

    /** Must come before any use of a kernel. It needs the --add-exports of scripts/jvm.options. */
    static void load() {
        if (ModuleLayer.boot().findModule(MODULE).isPresent()) {
            return;
        }
        try {
            Class.forName("jdk.internal.module.Modules")
                    .getMethod("loadModule", String.class)
                    .invoke(null, MODULE);
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException(
                    "this JVM must be started with --add-modules=" + MODULE + "; put that in ONSAGER_JAVA_OPTS", e);
        }
    }
}

import org.jspecify.annotations.NullMarked;

/** The program language, its examples, and NumPy's array files. */
@NullMarked
module dev.onsager.script {
    requires static transitive org.jspecify;
    requires transitive dev.onsager.engine;

    exports dev.onsager.script;
}

import org.jspecify.annotations.NullMarked;

/** Sweeps over parameters and threshold searches. */
@NullMarked
module dev.onsager.study {
    requires static transitive org.jspecify;
    requires transitive dev.onsager.engine;
    requires transitive dev.onsager.script;
    requires hipparchus.core;
    requires org.apache.commons.codec;
    requires org.apache.commons.csv;
    requires tools.jackson.databind;

    exports dev.onsager.study;
    exports dev.onsager.study.folder;

    opens dev.onsager.study to
            tools.jackson.databind;

    uses dev.onsager.study.Placement.Provider;
}

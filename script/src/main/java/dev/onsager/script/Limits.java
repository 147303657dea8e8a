package dev.onsager.script;

/** What a program may ask of the parser and the interpreter. docs/language.md states the same numbers. */
final class Limits {
    static final int TEXT_BYTES = 1 << 20;

    /** Brackets, blocks, signs and powers inside one another. */
    static final int NESTING = 50;

    /** Functions that have been called and have not returned. */
    static final int CALLS = 64;

    /** Unfinished expressions and blocks over all those calls; this is what bounds the Java stack. */
    static final int DEPTH = 500;

    static final int LIST_LENGTH = 1_000_000;
    static final int STRING_LENGTH = 4096;

    /** Expressions evaluated, passes of loops, and list entries copied. */
    static final int WORK = 10_000_000;

    /** Lists inside a tracked list, itself included. */
    static final int TRACK_DEPTH = 4;

    /** The steps that one tracked entry counts as, since it gets a name and a series of its own. */
    static final int TRACK_WORK = 10;

    private Limits() {}
}

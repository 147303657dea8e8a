package dev.onsager.script;

import dev.onsager.engine.program.InvalidProgramException;
import dev.onsager.engine.program.Origin;

/** A character of a program's text. Both numbers start at 1. */
record Place(int line, int column) {
    InvalidProgramException mistake(String problem) {
        return new InvalidProgramException(new Origin(line, column, 0), problem);
    }
}

/** Whole runs against the NumPy baseline. */
@NullMarked
package dev.onsager.bench.endtoend;

import org.jspecify.annotations.NullMarked;

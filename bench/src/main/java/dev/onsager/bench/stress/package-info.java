/** Runs at full size, with their invariants and memory checked. */
@NullMarked
package dev.onsager.bench.stress;

import org.jspecify.annotations.NullMarked;

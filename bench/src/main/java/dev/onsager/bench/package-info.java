/** The command line of {@code bench/run}. */
@NullMarked
package dev.onsager.bench;

import org.jspecify.annotations.NullMarked;

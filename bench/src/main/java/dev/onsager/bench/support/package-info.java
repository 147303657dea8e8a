/** What the three suites share. */
@NullMarked
package dev.onsager.bench.support;

import org.jspecify.annotations.NullMarked;

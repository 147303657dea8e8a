/** Sweeps on a Spark cluster. Spark's jars share packages and so cannot be modules; neither is this one. */
@NullMarked
package dev.onsager.spark;

import org.jspecify.annotations.NullMarked;

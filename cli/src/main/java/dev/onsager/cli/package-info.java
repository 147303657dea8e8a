/** The commands and their options. {@link dev.onsager.cli.Main} lists them. */
@NullMarked
package dev.onsager.cli;

import org.jspecify.annotations.NullMarked;

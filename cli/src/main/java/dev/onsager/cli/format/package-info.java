/** Results as tables, JSON and CSV, the same in every locale. */
@NullMarked
package dev.onsager.cli.format;

import org.jspecify.annotations.NullMarked;

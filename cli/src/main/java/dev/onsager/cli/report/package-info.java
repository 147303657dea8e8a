/** Results as a web page and as figures for a paper. */
@NullMarked
package dev.onsager.cli.report;

import org.jspecify.annotations.NullMarked;

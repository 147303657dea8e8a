/** Writes into a folder without mixing results or losing files. */
@NullMarked
package dev.onsager.cli.folder;

import org.jspecify.annotations.NullMarked;

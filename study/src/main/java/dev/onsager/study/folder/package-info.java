/** Writes the results of runs and sweeps into a folder, without mixing them or losing files. */
package dev.onsager.study.folder;

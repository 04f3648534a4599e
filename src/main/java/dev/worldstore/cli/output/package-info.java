/** Prints reports, tables and progress, so that users' text stays text. */
@NullMarked
package dev.worldstore.cli.output;

import org.jspecify.annotations.NullMarked;

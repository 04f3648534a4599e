/** Reads numbers, times and CSV files as people write them. */
@NullMarked
package dev.worldstore.cli.input;

import org.jspecify.annotations.NullMarked;

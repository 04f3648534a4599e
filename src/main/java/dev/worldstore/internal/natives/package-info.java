/** Loads the native libraries of SQLite and Zstd, also where the temporary folder is of no use. */
@NullMarked
package dev.worldstore.internal.natives;

import org.jspecify.annotations.NullMarked;

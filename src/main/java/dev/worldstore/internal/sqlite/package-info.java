/** A world in one SQLite file. */
@NullMarked
package dev.worldstore.internal.sqlite;

import org.jspecify.annotations.NullMarked;

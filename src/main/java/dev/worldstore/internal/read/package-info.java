/** Reads: the cache or the database, with the unsaved changes laid over it, at one revision. */
@NullMarked
package dev.worldstore.internal.read;

import org.jspecify.annotations.NullMarked;

/** Committed changes on their way to the disk, indexed so that reads see them. It knows no SQL. */
@NullMarked
package dev.worldstore.internal.engine.queue;

import org.jspecify.annotations.NullMarked;

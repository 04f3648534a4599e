/** A world's whole state as a stream, for copying, exporting and checking it. */
@NullMarked
package dev.worldstore.internal.contents;

import org.jspecify.annotations.NullMarked;

/** A world's whole state as a stream, for copying, exporting and checking it. */
@NullMarked
package dev.worldstore.internal.transfer;

import org.jspecify.annotations.NullMarked;

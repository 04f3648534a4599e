/** A whole world as one JSON file, out and in. */
@NullMarked
package dev.worldstore.internal.export;

import org.jspecify.annotations.NullMarked;

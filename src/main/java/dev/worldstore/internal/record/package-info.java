/** The game's values to stored records and back. */
@NullMarked
package dev.worldstore.internal.record;

import org.jspecify.annotations.NullMarked;

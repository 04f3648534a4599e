/** Bringing an open world up to the game's release: its renames, records and generator. */
@NullMarked
package dev.worldstore.internal.upgrade;

import org.jspecify.annotations.NullMarked;

/**
 * The changes in order, as resolved effects, so that replay never calls the terrain or the game.
 *
 * <p>A batch that is small is merged into the last row of each log, which is read back for that:
 * the writer keeps no state, so a failed batch needs no undoing.
 */
@NullMarked
package dev.worldstore.internal.journal;

import org.jspecify.annotations.NullMarked;

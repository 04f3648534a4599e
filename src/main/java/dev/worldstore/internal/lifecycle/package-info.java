/** The game's life cycle: autosave, dirty sets, authority and the status for a HUD. */
@NullMarked
package dev.worldstore.internal.lifecycle;

import org.jspecify.annotations.NullMarked;

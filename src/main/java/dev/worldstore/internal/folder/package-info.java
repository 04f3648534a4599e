/** Worlds as folders: slots, their opening, and atomic creation and deletion. */
@NullMarked
package dev.worldstore.internal.folder;

import org.jspecify.annotations.NullMarked;

/** Looks after a world in a folder: at open, while it runs, and while it is closed. */
@NullMarked
package dev.worldstore.internal.care;

import org.jspecify.annotations.NullMarked;

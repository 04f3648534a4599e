/** Commands that show who did what, and undo it. */
@NullMarked
package dev.worldstore.cli.history;

import org.jspecify.annotations.NullMarked;

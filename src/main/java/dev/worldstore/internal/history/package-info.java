/**
 * Reads the journal as history, rolls edits back, and trims the journal.
 *
 * <p>A long read takes a short transaction for each row, so it never holds up a checkpoint. It
 * fixes its last revision at the start, and rows only grow past that. Rows may be trimmed under it,
 * so whatever needs a whole answer looks at the history floor again when it is done.
 */
@NullMarked
package dev.worldstore.internal.history;

import org.jspecify.annotations.NullMarked;

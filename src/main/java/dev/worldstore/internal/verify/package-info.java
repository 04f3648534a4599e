/** Checks a world's rows, totals and journal. It knows no SQL, and serves every backend. */
@NullMarked
package dev.worldstore.internal.verify;

import org.jspecify.annotations.NullMarked;

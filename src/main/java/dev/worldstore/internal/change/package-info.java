/** Building a change: the checks, the cap, and the reads that become its preconditions. */
@NullMarked
package dev.worldstore.internal.change;

import org.jspecify.annotations.NullMarked;

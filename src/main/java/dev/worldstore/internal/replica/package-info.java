/** Replication: frames, the source's feeds, and the replica that applies them. */
@NullMarked
package dev.worldstore.internal.replica;

import org.jspecify.annotations.NullMarked;

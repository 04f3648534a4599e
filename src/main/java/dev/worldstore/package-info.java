/**
 * A save system for block worlds. Start at {@link dev.worldstore.Saves}.
 *
 * <p>Every mutation is part of a {@link dev.worldstore.Change}. A committed change gets the next
 * revision. Whatever crashes, the world on disk is exactly the changes 1..n for some n, and n is at
 * least the last revision reported durable.
 *
 * <p>Unless a type says otherwise, any thread may call it, and its methods neither block nor touch
 * the disk. Failures are unchecked: {@link dev.worldstore.WorldStoreException} for bad input and
 * for faults of the save, {@link java.lang.IllegalStateException} for the use of a closed world or
 * a committed change. Only interfaces that say so are meant to be implemented by the game; the
 * others may gain methods.
 */
@NullMarked
package dev.worldstore;

import org.jspecify.annotations.NullMarked;

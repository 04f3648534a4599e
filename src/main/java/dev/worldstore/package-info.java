/**
 * A save system for block worlds. Start at {@link dev.worldstore.Saves}.
 *
 * <p>Every mutation is part of a {@link dev.worldstore.Change}. A committed change gets the next
 * revision. Whatever crashes, the world on disk is exactly the changes 1..n for some n, and n is at
 * least the last revision reported durable.
 *
 * <p>Each type says which threads may call it, what blocks and what it throws, and its methods add
 * to that. These rules hold everywhere:
 *
 * <ul>
 *   <li>A <i>plain value</i> is immutable. Any thread may call it, it never blocks, and it throws
 *       only what a method names. Enums, exceptions and the results nested in a type are such.
 *   <li>Failures are unchecked: {@link dev.worldstore.WorldStoreException} for bad input and for
 *       faults of the save, {@link java.lang.IllegalStateException} for a call that needs a world
 *       that has been closed, {@link java.lang.NullPointerException} for a null where there is no
 *       {@code Nullable}.
 *   <li>A call that blocks on the disk throws {@link dev.worldstore.WorldStoreException.Damaged}
 *       rather than give a wrong answer, and the root exception if the disk or the database fails.
 *   <li>A call that <i>flushes</i> first blocks and throws as {@link dev.worldstore.World#flush}
 *       does.
 *   <li>Only interfaces that say so are implemented by the game. Later releases may add methods to
 *       the others, and constants to any enum.
 * </ul>
 *
 * <p>The packages {@code internal}, {@code cli} and {@code lab} are no part of the API.
 */
@NullMarked
package dev.worldstore;

import org.jspecify.annotations.NullMarked;

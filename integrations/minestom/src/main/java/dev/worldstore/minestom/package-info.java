/** Saves Minestom instances in a worldstore world. Start at {@link InstanceStore}. */
@NullMarked
package dev.worldstore.minestom;

import org.jspecify.annotations.NullMarked;

/** A small survival server on {@link dev.worldstore.minestom.InstanceStore}. */
@NullMarked
package dev.worldstore.minestom.server;

import org.jspecify.annotations.NullMarked;

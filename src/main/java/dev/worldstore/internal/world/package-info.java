/** The public face of an open world, and what opening one does on any backend. */
@NullMarked
package dev.worldstore.internal.world;

import org.jspecify.annotations.NullMarked;

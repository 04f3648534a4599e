/** Bringing a world's file from an older format to today's. */
@NullMarked
package dev.worldstore.internal.migrate;

import org.jspecify.annotations.NullMarked;

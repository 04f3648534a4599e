/** The values that every layer shares, with their limits and digests. */
@NullMarked
package dev.worldstore.internal.model;

import org.jspecify.annotations.NullMarked;

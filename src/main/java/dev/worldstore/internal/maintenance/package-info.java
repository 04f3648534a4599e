/** Verifies and compacts a world, and upgrades its records and its generator. */
@NullMarked
package dev.worldstore.internal.maintenance;

import org.jspecify.annotations.NullMarked;

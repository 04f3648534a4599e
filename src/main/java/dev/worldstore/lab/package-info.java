/**
 * The server behind {@code worldstore lab}. Neither its classes nor its routes are part of the API:
 * they serve its own page alone.
 */
@NullMarked
package dev.worldstore.lab;

import org.jspecify.annotations.NullMarked;

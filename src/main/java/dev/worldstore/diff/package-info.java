/**
 * What differs between two worlds, or between a world and a listing of its expected contents. The
 * rules of {@link dev.worldstore} hold here too.
 */
@NullMarked
package dev.worldstore.diff;

import org.jspecify.annotations.NullMarked;

/** What differs between two worlds, or between a world and a listing of its expected contents. */
@NullMarked
package dev.worldstore.diff;

import org.jspecify.annotations.NullMarked;

/**
 * The game's classes to JSON and back. Jackson does the mapping, by fields alone; {@link
 * dev.worldstore.internal.record.json.Place} refuses the values that it would change.
 */
@NullMarked
package dev.worldstore.internal.record.json;

import org.jspecify.annotations.NullMarked;

/**
 * The one narrow interface between the engine and a database. A backend checks each row's checksum
 * as it reads, so whatever it returns is what was written.
 */
@NullMarked
package dev.worldstore.internal.storage;

import org.jspecify.annotations.NullMarked;

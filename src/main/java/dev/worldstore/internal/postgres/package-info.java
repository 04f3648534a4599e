/**
 * Many worlds in one PostgreSQL database. Each transaction enters one world, and then runs the same
 * statements as on SQLite, against views that show only that world.
 */
@NullMarked
package dev.worldstore.internal.postgres;

import org.jspecify.annotations.NullMarked;

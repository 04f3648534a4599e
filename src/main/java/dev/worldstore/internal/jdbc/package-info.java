/**
 * The storage interface over JDBC. The statements of the hot path and of opening are plain prepared
 * ones, because jOOQ's first query takes a second; jOOQ builds the others.
 */
@NullMarked
package dev.worldstore.internal.jdbc;

import org.jspecify.annotations.NullMarked;

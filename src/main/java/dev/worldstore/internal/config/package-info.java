/** The options that a world was opened with. */
@NullMarked
package dev.worldstore.internal.config;

import org.jspecify.annotations.NullMarked;

/** Commands that keep a world sound, backed up, small and up to date. */
@NullMarked
package dev.worldstore.cli.care;

import org.jspecify.annotations.NullMarked;

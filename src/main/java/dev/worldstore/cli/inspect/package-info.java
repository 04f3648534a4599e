/** Commands that look into a world and change nothing. */
@NullMarked
package dev.worldstore.cli.inspect;

import org.jspecify.annotations.NullMarked;

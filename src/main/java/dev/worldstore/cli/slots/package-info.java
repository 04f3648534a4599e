/** Commands that make, list, describe and delete worlds. */
@NullMarked
package dev.worldstore.cli.slots;

import org.jspecify.annotations.NullMarked;

/** Commands that bring a world in, or take it elsewhere. */
@NullMarked
package dev.worldstore.cli.transfer;

import org.jspecify.annotations.NullMarked;

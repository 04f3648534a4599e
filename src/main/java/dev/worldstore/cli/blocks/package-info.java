/** Commands that write and read blocks. */
@NullMarked
package dev.worldstore.cli.blocks;

import org.jspecify.annotations.NullMarked;

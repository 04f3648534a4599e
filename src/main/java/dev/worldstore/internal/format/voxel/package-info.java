/** Compresses the blocks and byte layers of stored chunks. See docs/voxel-format.md. */
@NullMarked
package dev.worldstore.internal.format.voxel;

import org.jspecify.annotations.NullMarked;

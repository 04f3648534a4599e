/**
 * What readers and the writer share in memory: names, metadata, the terrain and the chunk cache.
 */
@NullMarked
package dev.worldstore.internal.state;

import org.jspecify.annotations.NullMarked;

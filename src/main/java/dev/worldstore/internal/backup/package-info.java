/** What is kept beside a world's file: backups, the durable mark and the notes. */
@NullMarked
package dev.worldstore.internal.backup;

import org.jspecify.annotations.NullMarked;

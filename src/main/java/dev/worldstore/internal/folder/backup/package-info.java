/** What is kept beside a world's file: backups, the durable mark and the notes. */
@NullMarked
package dev.worldstore.internal.folder.backup;

import org.jspecify.annotations.NullMarked;

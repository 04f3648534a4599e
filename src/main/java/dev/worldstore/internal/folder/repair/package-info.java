/** Builds a world anew from backups, the journal or what is readable, and puts it in place. */
@NullMarked
package dev.worldstore.internal.folder.repair;

import org.jspecify.annotations.NullMarked;

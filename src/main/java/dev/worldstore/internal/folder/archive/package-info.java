/** The places where an archive can be: a folder, or a bucket. They know nothing of worlds. */
@NullMarked
package dev.worldstore.internal.folder.archive;

import org.jspecify.annotations.NullMarked;

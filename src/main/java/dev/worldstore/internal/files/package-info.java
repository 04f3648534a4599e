/** File system steps that survive a power cut, and locks. */
@NullMarked
package dev.worldstore.internal.files;

import org.jspecify.annotations.NullMarked;

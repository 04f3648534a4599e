/** File system steps that survive a power cut, and locks. */
@NullMarked
package dev.worldstore.internal.util;

import org.jspecify.annotations.NullMarked;

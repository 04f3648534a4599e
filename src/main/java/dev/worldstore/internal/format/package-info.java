/**
 * Bytes to values and back. Decoders believe no declared length, and throw {@code Damaged} on
 * anything that an encoder would not write.
 */
@NullMarked
package dev.worldstore.internal.format;

import org.jspecify.annotations.NullMarked;

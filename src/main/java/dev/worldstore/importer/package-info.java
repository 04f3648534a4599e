/**
 * Makes worlds from other games' saves, and Minecraft worlds from worlds. Besides the library it
 * needs {@code net.kyori:adventure-nbt} and {@code at.yawk.lz4:lz4-java}, which are optional
 * dependencies. See docs/import.md.
 */
@NullMarked
package dev.worldstore.importer;

import org.jspecify.annotations.NullMarked;

/** The game's operations: their definitions, recording and replay. */
@NullMarked
package dev.worldstore.internal.operation;

import org.jspecify.annotations.NullMarked;

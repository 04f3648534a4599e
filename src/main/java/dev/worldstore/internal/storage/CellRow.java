package dev.worldstore.internal.storage;

import org.jspecify.annotations.Nullable;

/**
 * What the history index says of one segment in one cell.
 *
 * @param chunks the {@linkplain HistoryCell#bit bits} of the chunks that it edits
 * @param cubes its list of {@link EditedCubes}, if it has one
 */
@SuppressWarnings("ArrayRecordComponent") // Never altered, and never compared.
public record CellRow(HistoryCell cell, long chunks, byte @Nullable [] cubes) {}

package dev.worldstore.internal.format;

import dev.worldstore.Slot;
import dev.worldstore.WorldInfo;
import java.util.Optional;

/** The values behind a {@link Slot}. */
public record ListedSlot(String id, State state, Optional<WorldInfo> info, String problem)
    implements Slot {}

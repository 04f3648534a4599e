package dev.worldstore;

import java.util.Optional;

/**
 * One line of a slot menu.
 *
 * @param id the slot
 * @param state whether it can be opened
 * @param info its metadata, if that could be read
 * @param problem what is wrong, or empty
 */
public record Slot(String id, State state, Optional<WorldInfo> info, String problem) {
  /** What a look at a world's head and metadata shows. It is no full verification. */
  public enum State {
    /** It can be opened. */
    OK,
    /** It is in an older format, and opening it will upgrade it. */
    NEEDS_UPGRADE,
    /** It is in a newer format, or is not a world. */
    UNSUPPORTED,
    /** It cannot be read. */
    DAMAGED
  }
}

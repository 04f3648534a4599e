package dev.worldstore;

import java.util.Optional;

/**
 * One line of a slot menu.
 *
 * <p><b>Threads.</b> Any thread may call it.
 *
 * <p><b>Blocking.</b> Only {@link #thumbnail} blocks on the disk.
 *
 * <p><b>Failures.</b> It throws nothing; {@link #problem} tells what is wrong with the world.
 */
public interface Slot {
  /** Returns the slot, as {@link Saves} takes it. */
  String id();

  /** Returns whether it can be opened. */
  State state();

  /** Returns its metadata, if that could be read. */
  Optional<WorldInfo> info();

  /**
   * Reads the world's {@linkplain World#setThumbnail thumbnail}, without opening it for writing. It
   * is empty if there is none or it cannot be read.
   */
  Optional<byte[]> thumbnail();

  /** Returns what is wrong, or an empty text. */
  String problem();

  /** What a look at a world's head and metadata shows. It is no full verification. */
  enum State {
    /** It can be opened. */
    OK,
    /** It is in an older format, and opening it will upgrade it. */
    NEEDS_UPGRADE,
    /** It is in a newer format, is not a world, or has a folder whose name is no slot. */
    UNSUPPORTED,
    /** It cannot be read. */
    DAMAGED
  }
}

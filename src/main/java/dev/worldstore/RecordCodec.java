package dev.worldstore;

import java.io.IOException;

/**
 * Turns a record into opaque bytes and back; implemented by the game, and thread-safe. Equal values
 * should give equal bytes, so that saving an unchanged record writes nothing.
 *
 * @param <T> the game's class
 */
public interface RecordCodec<T> {
  /** Returns a value's bytes. */
  byte[] encode(T value) throws IOException;

  /** Returns the value of these bytes. */
  T decode(byte[] bytes) throws IOException;
}

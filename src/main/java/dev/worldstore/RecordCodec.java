package dev.worldstore;

import java.io.IOException;

/**
 * Turns a record into opaque bytes and back; implemented by the game. Equal values should give
 * equal bytes, so that saving an unchanged record writes nothing.
 *
 * <p><b>Threads.</b> Every thread that puts or reads a record calls it, so it must be thread-safe.
 *
 * <p><b>Blocking.</b> It runs within those calls, so it should not block.
 *
 * <p><b>Failures.</b> What it throws reaches their caller as {@link WorldStoreException.Invalid},
 * with the name of the record.
 *
 * @param <T> the game's class
 */
public interface RecordCodec<T> {
  /** Returns a value's bytes. */
  byte[] encode(T value) throws IOException;

  /** Returns the value of these bytes. */
  T decode(byte[] bytes) throws IOException;
}

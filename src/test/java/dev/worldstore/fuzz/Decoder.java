package dev.worldstore.fuzz;

import java.io.IOException;
import java.util.List;

/** One of the store's decoders, set up to take any bytes. */
public interface Decoder extends AutoCloseable {
  /** Returns sound inputs, for a fuzzer to start from. */
  List<byte[]> seeds() throws IOException;

  /**
   * Returns false for input that is refused in the documented way; all else that it throws is a
   * bug.
   */
  boolean accepts(byte[] input) throws IOException;

  @Override
  default void close() {}
}

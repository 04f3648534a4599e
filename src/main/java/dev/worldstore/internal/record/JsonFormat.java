package dev.worldstore.internal.record;

import dev.worldstore.RecordCodec;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;

/** A codec whose bytes are JSON. */
interface JsonFormat<T> extends RecordCodec<T> {
  /** Decodes, and adds to {@code skipped} the name of each field that the class does not know. */
  T decode(byte[] bytes, Set<String> skipped) throws IOException;

  @Override
  default T decode(byte[] bytes) throws IOException {
    return decode(bytes, new HashSet<>());
  }

  /** Does the slow part of the first use. */
  void warm();
}

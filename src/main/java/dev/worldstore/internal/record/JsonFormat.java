package dev.worldstore.internal.record;

import dev.worldstore.RecordCodec;
import dev.worldstore.internal.record.json.FieldNotes;
import dev.worldstore.internal.record.json.Mapping;
import java.io.IOException;
import java.util.function.UnaryOperator;

/** A codec whose bytes are JSON. */
interface JsonFormat<T> extends RecordCodec<T> {
  /** Encodes a value with the unknown fields that its objects were loaded with. */
  byte[] encode(T value, FieldNotes notes) throws IOException;

  T decode(byte[] bytes, FieldNotes notes) throws IOException;

  @Override
  default byte[] encode(T value) throws IOException {
    return encode(value, new FieldNotes());
  }

  @Override
  default T decode(byte[] bytes) throws IOException {
    return decode(bytes, new FieldNotes());
  }

  /** Returns the same format with more modules or subtypes. */
  JsonFormat<T> with(UnaryOperator<Mapping.Setup> more);

  /** Does the slow part of the first use. */
  void warm();
}

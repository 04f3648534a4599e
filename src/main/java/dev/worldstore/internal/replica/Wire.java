package dev.worldstore.internal.replica;

import dev.worldstore.Replication;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.ByteSink;
import dev.worldstore.internal.format.ByteSource;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.EffectCodec;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.format.Mark;
import dev.worldstore.internal.format.Untrusted;
import java.util.function.Supplier;

/**
 * Encodes the values that several messages have. The order of an enum's constants is part of the
 * format.
 */
final class Wire {
  /** The kinds of item that follow a message's first. */
  enum Item {
    EFFECT,
    RUNS,
    EDIT_ROW,
    CHUNK_ROW,
    CLEAR,
    POINT_ROW
  }

  private Wire() {}

  @SuppressWarnings("EnumOrdinal") // A test holds the bytes.
  static ByteSink write(ByteSink out, Enum<?> choice) {
    return out.u8(choice.ordinal());
  }

  static <E extends Enum<E>> E choice(ByteSource in, E[] choices) {
    return choices[in.within(in.u8(), 0, choices.length - 1)];
  }

  static ByteSink item(Item kind) {
    return write(new ByteSink(), kind);
  }

  static ByteSink effect(long revision, Effect effect) {
    ByteSink out = item(Item.EFFECT).unsigned(revision);
    EffectCodec.write(out, effect);
    return out;
  }

  static ByteSink write(ByteSink out, Mark mark) {
    return out.unsigned(mark.revision()).fixed(mark.chainHash()).fixed(mark.contentHash());
  }

  static Mark mark(ByteSource in) {
    return new Mark(revision(in), in.fixed(), in.fixed());
  }

  static long revision(ByteSource in) {
    return Limits.range("A revision", in.unsigned(), 0, Untrusted.MAX_REVISION);
  }

  static long lastId(ByteSource in) {
    return Limits.range("The last id", in.unsigned(), 0, Long.MAX_VALUE);
  }

  /**
   * Runs a step that reads a peer's bytes, and turns whatever is wrong with them into a refusal.
   */
  static <R> R untrusted(Supplier<R> step) {
    try {
      return step.get();
    } catch (WorldStoreException.Damaged
        | WorldStoreException.Invalid
        | WorldStoreException.LimitExceeded e) {
      var refused =
          new Replication.Refused(Replication.Reason.DAMAGED, String.valueOf(e.getMessage()));
      refused.addSuppressed(e);
      throw refused;
    }
  }
}

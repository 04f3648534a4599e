package dev.worldstore.internal.format;

import dev.worldstore.RecordKey;
import org.jspecify.annotations.Nullable;

/**
 * Items of an undone move that a rollback did not bring back.
 *
 * @param gain where they went; null if the rollback found no record that got them
 * @param stuck whether they were found, and had no room at home
 * @param count negative where it settles the debt of an earlier rollback
 */
public record Debt(Side loss, @Nullable Side gain, boolean stuck, long count) {
  /** Names alike items by the number of their first stack, before a loss or after a gain. */
  public record Side(long revision, RecordKey key, int stack) {
    private void write(ByteSink out) {
      RecordBytes.writeKey(out.unsigned(revision), key);
      out.unsigned(stack);
    }

    private static Side read(ByteSource in) {
      return new Side(in.unsigned(), RecordBytes.readKey(in), in.upTo(Limits.RECORD_BYTES));
    }

    private int weight() {
      return 32 + 2 * (key.type().length() + key.id().length());
    }
  }

  public Debt withCount(long other) {
    return new Debt(loss, gain, stuck, other);
  }

  /** Returns about how many bytes it takes. */
  public int weight() {
    return loss.weight() + (gain == null ? 0 : gain.weight());
  }

  void write(ByteSink out) {
    loss.write(out);
    out.u8(gain == null ? 0 : 1);
    if (gain != null) {
      gain.write(out);
    }
    out.u8(stuck ? 1 : 0).signed(count);
  }

  static Debt read(ByteSource in) {
    return new Debt(
        Side.read(in), in.upTo(1) == 0 ? null : Side.read(in), in.upTo(1) == 1, in.signed());
  }
}

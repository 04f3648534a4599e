package dev.worldstore.internal.replica;

import dev.worldstore.Replication;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Collects the frames of one message at a time. */
final class Assembler implements AutoCloseable {
  private final Spool parts = new Spool();
  private @Nullable Frame first;
  private int nextPart;

  /** Returns whether the frame belongs to the message under way, and has come before. */
  boolean has(Frame frame) {
    return first != null
        && first.header().equals(frame.header())
        && frame.part() < nextPart
        && (frame.part() > 0 || Arrays.equals(frame.packed(), first.packed()));
  }

  /** Keeps a frame, or refuses one out of turn. A first part drops any message under way. */
  void add(Frame frame) {
    if (frame.part() == 0) {
      close();
      first = frame;
    } else if (first == null
        || !first.header().equals(frame.header())
        || frame.part() != nextPart) {
      throw new Replication.Refused(
          Replication.Reason.GAP,
          "Part "
              + frame.part()
              + " of the message for revision "
              + frame.header().mark().revision()
              + " came, but not all the parts before it");
    }
    parts.add(frame.packed());
    nextPart++;
  }

  MessageReader reader() {
    return new MessageReader(parts);
  }

  @Override
  public void close() {
    first = null;
    nextPart = 0;
    parts.close();
  }
}

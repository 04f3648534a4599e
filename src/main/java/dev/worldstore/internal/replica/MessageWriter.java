package dev.worldstore.internal.replica;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.ByteSink;
import dev.worldstore.internal.format.Compression;
import java.util.Arrays;
import java.util.function.Consumer;

/** Cuts a message's items, each behind its length, into frames. */
final class MessageWriter {
  private final Frame.Header header;
  private final Consumer<byte[]> frames;
  private ByteSink payload = new ByteSink();
  private int part;

  MessageWriter(Frame.Header header, Consumer<byte[]> frames) {
    this.header = header;
    this.frames = frames;
  }

  /** Returns the frame of a message with one small item. */
  static byte[] single(Frame.Header header, ByteSink item) {
    return new Frame(
            header, 0, true, Compression.pack(new ByteSink().sized(item.toArray()).toArray()))
        .encode();
  }

  void add(ByteSink item) {
    payload.sized(item.toArray());
    if (payload.size() > Frame.PAYLOAD_BYTES) {
      byte[] bytes = payload.toArray();
      int start = 0;
      for (; bytes.length - start > Frame.PAYLOAD_BYTES; start += Frame.PAYLOAD_BYTES) {
        emit(Arrays.copyOfRange(bytes, start, start + Frame.PAYLOAD_BYTES), false);
      }
      payload =
          new ByteSink(Frame.PAYLOAD_BYTES).raw(Arrays.copyOfRange(bytes, start, bytes.length));
    }
  }

  void finish() {
    emit(payload.toArray(), true);
  }

  private void emit(byte[] bytes, boolean last) {
    if (part == Frame.MAX_PARTS) {
      throw new WorldStoreException.LimitExceeded(
          "A message has at most " + Frame.MAX_PARTS + " frames");
    }
    frames.accept(new Frame(header, part++, last, Compression.pack(bytes)).encode());
  }
}

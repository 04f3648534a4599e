package dev.worldstore.internal.replica;

import dev.worldstore.ChunkPos;
import dev.worldstore.Replication;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.ByteSink;
import dev.worldstore.internal.format.ByteSource;
import dev.worldstore.internal.format.Mark;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What a replica tells a source.
 *
 * @param follows the world that it last followed, or {@link #NOBODY}
 * @param comparison what it found to differ, if a repair need not send everything
 */
record Hello(
    Replication.Request request,
    UUID follows,
    Mark mark,
    Identity identity,
    @Nullable Comparison comparison) {
  static final UUID NOBODY = new UUID(0, 0);

  /** The most chunks that it lists, which keeps it within one frame. */
  static final int MAX_CHUNKS = 2048;

  /** The chunks in which a replica differs from its source as that was at a mark. */
  record Comparison(Mark source, List<ChunkPos> chunks) {}

  byte[] encode() {
    ByteSink out =
        identity.write(Wire.write(new ByteSink(), request)).u8(comparison == null ? 0 : 1);
    if (comparison != null) {
      Wire.write(out, comparison.source).unsigned(comparison.chunks.size());
      comparison.chunks.forEach(out::chunk);
    }
    return MessageWriter.single(
        new Frame.Header(Frame.Kind.HELLO, follows, identity.spec(), mark), out);
  }

  static Hello decode(byte[] bytes) {
    Frame frame = Frame.decode(bytes);
    if (frame.header().kind() != Frame.Kind.HELLO) {
      throw new WorldStoreException.Damaged("The frame is no hello");
    }
    ByteSource in = frame.alone().next();
    Replication.Request request = Wire.choice(in, Replication.Request.values());
    Identity identity = Identity.read(in);
    Comparison comparison = null;
    if (in.upTo(1) == 1) {
      comparison = new Comparison(Wire.mark(in), new ArrayList<>());
      for (int left = in.upTo(MAX_CHUNKS); left > 0; left--) {
        comparison.chunks.add(in.chunk());
      }
    }
    in.expectEnd();
    return new Hello(request, frame.header().source(), frame.header().mark(), identity, comparison);
  }
}

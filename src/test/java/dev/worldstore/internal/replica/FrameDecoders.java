package dev.worldstore.internal.replica;

import dev.worldstore.Replication;
import dev.worldstore.Saves;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.fuzz.Decoder;
import dev.worldstore.fuzz.SampleWorld;
import dev.worldstore.internal.format.ByteSink;
import dev.worldstore.internal.format.Compression;
import dev.worldstore.internal.world.Inside;
import dev.worldstore.testing.Worlds;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.zip.CRC32C;

/** Both ends of a replica's wire, given uncompressed frames whose checksums are put right. */
public final class FrameDecoders implements Decoder {
  private final World source;
  private final World replica;
  private final List<byte[]> seeds = new ArrayList<>();

  public FrameDecoders(Path scratch) {
    source = SampleWorld.open(scratch);
    replica =
        Saves.in(scratch).openOrCreate("replica", Worlds.SPEC, WorldOptions.defaults().asReplica());
    for (Replication.Request request : Replication.Request.values()) {
      byte[] hello = replica.replication().replica().hello(request);
      seeds.add(plain(hello));
      try (Replication.Feed feed = source.replication().subscribe(hello)) {
        for (Optional<byte[]> frame = feed.poll(Duration.ZERO);
            frame.isPresent();
            frame = feed.poll(Duration.ZERO)) {
          seeds.add(plain(frame.get()));
        }
      }
    }
  }

  private static byte[] plain(byte[] bytes) {
    Frame frame = Frame.decode(bytes);
    byte[] raw = Compression.unpack(frame.packed(), "A seed");
    byte[] packed = new ByteSink().unsigned(2L * raw.length).raw(raw).toArray();
    return new Frame(frame.header(), frame.part(), frame.last(), packed).encode();
  }

  @Override
  public List<byte[]> seeds() {
    return seeds;
  }

  /** Goes past the replica's checks of its timeline, so that every message meets its decoder. */
  @Override
  public boolean accepts(byte[] input) {
    byte[] bytes = Arrays.copyOf(input, Math.max(input.length, Integer.BYTES));
    CRC32C crc = new CRC32C();
    crc.update(bytes, 0, bytes.length - Integer.BYTES);
    ByteBuffer.wrap(bytes).putInt(bytes.length - Integer.BYTES, (int) crc.getValue());
    try {
      Frame frame = Wire.untrusted(() -> Frame.decode(bytes));
      switch (frame.header().kind()) {
        case HELLO -> {
          try (Replication.Feed feed = source.replication().subscribe(bytes)) {
            feed.poll(Duration.ZERO);
          }
        }
        case CHANGES ->
            Wire.untrusted(
                () -> {
                  ChangesIn changes = new ChangesIn(frame.alone(), frame.header().mark());
                  return changes.checkedAfter(
                      changes.firstRevision() - 1, source.info().metadata());
                });
        case STATE ->
            new StateIn(
                    Inside.of(replica).owner()::replay,
                    Wire.untrusted(frame::alone),
                    frame.header().mark(),
                    0,
                    true)
                .install(Inside.of(replica).replacer());
        default -> replica.replication().replica().apply(bytes);
      }
      return true;
    } catch (Replication.Refused refused) {
      return false;
    }
  }

  @Override
  public void close() {
    replica.close();
    source.close();
  }
}

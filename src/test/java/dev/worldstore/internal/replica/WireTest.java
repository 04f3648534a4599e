package dev.worldstore.internal.replica;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.Replication;
import dev.worldstore.Saves;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.internal.format.ByteSink;
import dev.worldstore.internal.format.Compression;
import dev.worldstore.internal.format.Digests;
import dev.worldstore.internal.format.Mark;
import dev.worldstore.testing.Feeds;
import dev.worldstore.testing.MixedChanges;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WireTest {
  @TempDir Path folder;

  @Test
  void frame_hasTheDocumentedBytes() {
    var header = new Frame.Header(Frame.Kind.CHANGES, new UUID(1, 2), 3, new Mark(300, 4, 5));
    byte[] frame = MessageWriter.single(header, Wire.item(Wire.Item.RUNS));
    CRC32C crc = new CRC32C();
    crc.update(frame, 0, frame.length - 4);
    assertThat(HexFormat.of().formatHex(frame))
        .isEqualTo(
            "570203%016x%016x%016xac02%016x%016x01040101%08x"
                .formatted(1, 2, 3, 4, 5, crc.getValue()));
  }

  @Test
  void numbersOfKinds_areAsDocumented() throws IOException {
    String page = Files.readString(Path.of("docs/replicas.md")).replaceAll("\\s+", " ");
    for (Object[] kinds :
        List.<Object[]>of(
            Frame.Kind.values(),
            Wire.Item.values(),
            Replication.Request.values(),
            Replication.Reason.values())) {
      StringJoiner listed = new StringJoiner(", ");
      for (int i = 0; i < kinds.length; i++) {
        listed.add(i + " `" + kinds[i] + "`");
      }
      assertThat(page).contains(listed.toString());
    }
  }

  /** A checksum is no defence against a peer that works it out, so the items are checked too. */
  @ParameterizedTest(name = "state: {0}")
  @ValueSource(booleans = {false, true})
  @Tag("slow")
  void alteredMessageWithAGoodChecksum_isRefusedOrHarmless(boolean state) {
    Saves saves = Saves.in(folder);
    Random random = new Random(4);
    try (World source = saves.create("source", Worlds.SPEC, MixedChanges.OPTIONS)) {
      new MixedChanges(3).commit(source, 15);
      source.flush();
      if (state) {
        Feeds.dropJournal(source);
      }
      int refused = 0;
      for (int round = 0; round < Integer.getInteger("rounds", 12); round++) {
        try (World replica =
                saves.create("r" + round, Worlds.SPEC, WorldOptions.defaults().asReplica());
            Replication.Feed feed =
                source.replication().subscribe(replica.replication().replica().hello())) {
          List<byte[]> frames = Feeds.drain(feed);
          replica.replication().replica().apply(frames.get(0));
          refused += alterUntilTaken(replica, Frame.decode(frames.get(1)), random);
          Worlds.assertConsistent(replica);
        }
        saves.open("r" + round).close();
      }
      assertThat(refused).isGreaterThan(20);
    }
  }

  private static int alterUntilTaken(World replica, Frame frame, Random random) {
    int refused = 0;
    for (; replica.revision() == 0 && refused < 200; refused++) {
      byte[] items = Compression.unpack(frame.packed(), "The frame");
      for (int i = random.nextInt(2); i >= 0; i--) {
        items[random.nextInt(items.length)] +=
            (byte) (random.nextBoolean() ? 1 : 1 + random.nextInt(255));
      }
      try {
        replica
            .replication()
            .replica()
            .apply(new Frame(frame.header(), 0, true, Compression.pack(items)).encode());
        assertThat(replica.contentHash())
            .isEqualTo(Digests.hex(frame.header().mark().contentHash()));
      } catch (Replication.Refused e) {
        if (e.reason() != Replication.Reason.DIVERGED) {
          assertThat(replica.revision()).isZero();
          assertThat(replica.contentHash()).isEqualTo(Digests.hex(0));
        }
      }
    }
    return refused;
  }

  @Test
  void declaredLengths_areNotBelieved() {
    var header = new Frame.Header(Frame.Kind.HELLO, new UUID(1, 2), 3, Mark.START);
    byte[] hugeItem = Compression.pack(new ByteSink().unsigned(Integer.MAX_VALUE).toArray());
    byte[] hugePayload = Compression.pack(new byte[1 << 20]);
    try (World source = Worlds.open(folder)) {
      for (byte[] packed : List.of(hugeItem, hugePayload)) {
        assertThatThrownBy(
                () -> source.replication().subscribe(new Frame(header, 0, true, packed).encode()))
            .isInstanceOf(Replication.Refused.class);
      }
    }
  }
}

package dev.worldstore.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.Box;
import dev.worldstore.ChunkPos;
import dev.worldstore.RecordKey;
import dev.worldstore.RecordType;
import dev.worldstore.Saves;
import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.BlockCube;
import dev.worldstore.internal.format.ByteSink;
import dev.worldstore.internal.format.Compression;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.EffectCodec;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.journal.EditLog;
import dev.worldstore.internal.sqlite.SqliteFile;
import dev.worldstore.internal.sqlite.SqliteStorage;
import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.RecordWrite;
import dev.worldstore.internal.storage.Segment;
import dev.worldstore.internal.storage.Storage;
import dev.worldstore.internal.storage.StorageWriter;
import dev.worldstore.testing.Child;
import dev.worldstore.testing.ChildJvm;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is past a limit is refused before it can fill a 128 MB heap, even with a true checksum. */
@Tag("slow")
class SmallHeapTest {
  private static final RecordType<Object> ANY = RecordType.json("any", 1, Object.class);
  private static final RecordType<byte[]> BLOBS = RecordType.bytes("blob", 1);

  @Test
  void refusalsFitInASmallHeap(@TempDir Path saves) {
    List<String> options = List.of("-Xmx128m", "-XX:+ExitOnOutOfMemoryError");
    try (Child child = Child.start(ChildJvm.command(options, SmallHeapTest.class, saves))) {
      assertThat(child.finish().out()).endsWith("all refused" + System.lineSeparator());
    }
  }

  public static void main(String[] args) throws IOException, SQLException {
    System.setErr(System.out);
    Path saves = Path.of(args[0]);
    try (World world = Worlds.open(saves)) {
      world
          .change("a")
          .setBlock(0, 0, 0, world.blockId("stone"))
          .put(BLOBS, "b", new byte[1])
          .commit();
      pastTheLimitsOfTheApi(world);
    }
    forged(
        saves,
        "length",
        db -> putParts(db, Log.REDO, 1, new ByteSink().unsigned(Integer.MAX_VALUE).toArray()));
    forged(
        saves,
        "large-effects",
        db -> putParts(db, Log.REDO, 100, effects(1, record(new byte[4 << 20]))));
    forged(
        saves,
        "many-effects",
        db -> putParts(db, Log.REDO, 400, effects(60_000, new Effect.LastId(1))));
    forged(saves, "many-edits", db -> putParts(db, Log.EDITS, 4000, edits()));
    forged(
        saves,
        "deep-json",
        db ->
            db.writeRecords(
                List.of(RecordWrite.insert(record("[".repeat(1 << 20).getBytes(UTF_8)).record()))));
    assertPaddedCellsAreRefused();
    Worlds.byHand(copy(saves, "fat-row"), "UPDATE edit_rows SET data = zeroblob(20000000)");
    assertFoundOut(saves, "fat-row");
    System.out.println("all refused");
  }

  private static void pastTheLimitsOfTheApi(World world) {
    Object nested = List.of();
    for (int i = 0; i < 100_000; i++) {
      nested = List.of(nested);
    }
    Object deep = nested;
    Box everything = Box.of(Integer.MIN_VALUE, 0, 0, Integer.MAX_VALUE, Integer.MAX_VALUE, 99);
    List<Runnable> calls =
        List.of(
            () -> world.change("a").put(BLOBS, "b", new byte[Limits.RECORD_BYTES + 1]),
            () -> world.change("a").put(ANY, "b", Collections.nCopies(500_000_000, "text")),
            () -> world.change("a").put(ANY, "b", deep),
            () -> world.change("a").put(BLOBS, "b".repeat(1 << 20), new byte[1]),
            () -> world.blockId("b".repeat(1 << 20)),
            () -> world.change("a").fill(everything, World.NO_BLOCK),
            () -> world.change("a").removeChunks(Box.of(0, 0, 0, 16_383, 15, 16_383)),
            () -> world.readBlocks(everything),
            () -> Worlds.rows(world, "SELECT zeroblob(1000000000)"));
    for (Runnable call : calls) {
      System.out.println("call " + calls.indexOf(call));
      assertThatThrownBy(call::run)
          .isInstanceOfAny(
              WorldStoreException.Invalid.class, WorldStoreException.LimitExceeded.class);
    }
  }

  private static void forged(Path saves, String slot, Consumer<StorageWriter> forge)
      throws IOException {
    try (Storage storage = SqliteStorage.forWriting(new SqliteFile(copy(saves, slot)), () -> {});
        StorageWriter db = storage.write()) {
      forge.accept(db);
      db.commit();
    }
    assertFoundOut(saves, slot);
  }

  private static Path copy(Path saves, String slot) throws IOException {
    Path folder = Files.createDirectory(saves.resolve(slot));
    return Files.copy(Worlds.database(saves), folder.resolve("world.db"));
  }

  private static void assertFoundOut(Path folder, String slot) {
    System.out.println(slot);
    Saves saves = Saves.in(folder);
    try {
      assertThat(saves.care(slot).verify().isSound()).isFalse();
    } catch (WorldStoreException.LimitExceeded refused) {
      assertThat(refused).hasMessageContaining("a third of the heap");
    }
    try (World world = saves.open(slot)) {
      world.readBlocks(Box.of(0, 0, 0, 999, 15, 15));
      world.get(ANY, "b");
    } catch (WorldStoreException.Damaged
        | WorldStoreException.Invalid
        | WorldStoreException.LimitExceeded refused) {
      assertThat(refused).message().isNotBlank();
    }
  }

  private static Effect.PutRecord record(byte[] json) {
    return new Effect.PutRecord(
        new StoredRecord(
            new RecordKey("any", "b"),
            1,
            true,
            json,
            new StoredRecord.Links(null, false, null, List.of()),
            1));
  }

  private static byte[] effects(int count, Effect effect) {
    ByteSink out = new ByteSink();
    for (int i = 0; i < count; i++) {
      EffectCodec.write(out.unsigned(0), effect);
    }
    return Compression.pack(out.toArray());
  }

  private static byte[] edits() {
    EditLog log = new EditLog();
    for (int i = 0; i < EditLog.SEGMENT_RUNS; i++) {
      log.add(ChunkPos.of(i, 0, 0), 1, 0, 1, 0, 1);
    }
    return log.toSegment(0, 1, 1, 0).data();
  }

  /** A few kilobytes of rows that all claim the first revision, and unpack to gigabytes. */
  private static void putParts(StorageWriter db, Log log, int parts, byte[] data) {
    for (int part = 0; part < parts; part++) {
      db.putSegment(log, new Segment(Segment.firstId(1) + part, 1, 0, 0, 1, data));
    }
  }

  private static void assertPaddedCellsAreRefused() {
    char[] cells = new char[ChunkPos.VOLUME];
    Arrays.fill(cells, 0, 2000, (char) 1);
    byte[] padded = Arrays.copyOf(BlockCube.of(cells).encoded(), 5 << 20);
    assertThatThrownBy(() -> BlockCube.ofEncoded(padded))
        .isInstanceOf(WorldStoreException.Damaged.class);
  }
}

package dev.worldstore.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.ChunkPos;
import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.ByteSink;
import dev.worldstore.internal.format.ByteSource;
import dev.worldstore.internal.format.ChunkCodec;
import dev.worldstore.internal.format.ChunkData;
import dev.worldstore.internal.format.Compression;
import dev.worldstore.internal.format.EditRow;
import dev.worldstore.internal.format.EditRuns;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.EffectCodec;
import dev.worldstore.internal.format.voxel.VoxelCodec;
import dev.worldstore.internal.journal.CellRows;
import dev.worldstore.internal.journal.ChangeLog;
import dev.worldstore.internal.journal.EditLog;
import dev.worldstore.internal.journal.EffectLog;
import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.Segment;
import dev.worldstore.internal.storage.StorageReader;
import dev.worldstore.internal.world.Inside;
import dev.worldstore.testing.BlockArrays;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The decoders of a world's own rows. A stranger can forge a checksum, so none stands in the way.
 */
record RowDecoders(List<byte[]> seeds, Consumer<byte[]> decode) implements Decoder {
  private static final ChunkPos CHUNK = ChunkPos.of(0, 0, 0);

  @Override
  public boolean accepts(byte[] input) {
    try {
      decode.accept(input);
      return true;
    } catch (WorldStoreException.Damaged refused) {
      return false;
    }
  }

  static Decoder editRuns(Path scratch) {
    return new RowDecoders(
        seeds(
            scratch,
            db -> db.edits(List.of(CHUNK)).stream().flatMap(RowDecoders::inBothWidths).toList()),
        row -> {
          byte[] runs = EditRow.decode(row, CHUNK);
          EditRuns.digest(CHUNK, runs, id -> id);
          assertThat(EditRow.decode(EditRow.encode(runs), CHUNK)).isEqualTo(runs);
          for (int i = 0; i < EditRuns.count(runs); i++) {
            int run = EditRuns.run(runs, i);
            assertThat(EditRuns.blockAt(runs, EditRuns.cell(run))).isEqualTo(EditRuns.block(run));
          }
        });
  }

  private static Stream<byte[]> inBothWidths(byte[] runs) {
    return Stream.of(EditRow.encode(runs), new ByteSink().u8(4).raw(runs).toArray());
  }

  static Decoder voxelBlocks() {
    char[] hill = new char[ChunkPos.VOLUME];
    char[] noise = new char[ChunkPos.VOLUME];
    Random random = new Random(1);
    for (int i = 0; i < hill.length; i++) {
      hill[i] = (char) (i / 256 < i % 16 ? 1 + i / 2048 : 700);
      noise[i] = (char) (1 + random.nextInt(300));
    }
    return new RowDecoders(
        List.of(
            BlockArrays.encode(hill),
            VoxelCodec.dense(BlockArrays.encode(hill)),
            BlockArrays.encode(noise),
            VoxelCodec.uniformBlocks((char) 3)),
        bytes -> {
          char[] cells = BlockArrays.decode(bytes);
          assertThat(Arrays.mismatch(BlockArrays.decode(BlockArrays.encode(cells)), cells))
              .isEqualTo(-1);
        });
  }

  static Decoder voxelLayers() {
    byte[] slope = new byte[ChunkPos.VOLUME];
    byte[] noise = new byte[ChunkPos.VOLUME];
    for (int i = 0; i < slope.length; i++) {
      slope[i] = (byte) (i / 256 * 16);
      noise[i] = (byte) (i * i % 61);
    }
    return new RowDecoders(
        List.of(
            VoxelCodec.encodeLayer(slope),
            VoxelCodec.dense(VoxelCodec.encodeLayer(slope)),
            VoxelCodec.encodeLayer(noise),
            VoxelCodec.uniformLayer((byte) 3)),
        bytes -> {
          byte[] cells = VoxelCodec.decodeLayer(bytes);
          assertThat(Arrays.mismatch(VoxelCodec.decodeLayer(VoxelCodec.encodeLayer(cells)), cells))
              .isEqualTo(-1);
        });
  }

  static Decoder storedChunks(Path scratch) {
    return new RowDecoders(
        seeds(
            scratch,
            db -> List.of(ChunkCodec.encode(db.chunks(List.of(ChunkPos.of(1, 0, -1))).get(0)))),
        bytes -> {
          ChunkData chunk = ChunkCodec.decode(0, false, bytes);
          chunk.digest(CHUNK, id -> id);
        });
  }

  static Decoder compression() {
    return new RowDecoders(
        List.of(Compression.pack(new byte[3]), Compression.pack("abc".repeat(99).getBytes(UTF_8))),
        bytes ->
            assertThat(Compression.unpack(bytes, "The input").length)
                .isEqualTo(Compression.rawLength(bytes, "The input")));
  }

  static Decoder journalChanges(Path scratch) {
    return journal(scratch, Log.CHANGES, ChangeLog::of);
  }

  static Decoder journalEdits(Path scratch) {
    return journal(
        scratch,
        Log.EDITS,
        segment -> {
          EditLog log = EditLog.of(segment);
          CellRows.of(log);
          for (int i = 0; i < log.size(); i++) {
            log.hashChange(i, id -> id);
          }
        });
  }

  static Decoder journalEffects(Path scratch) {
    return journal(
        scratch,
        Log.REDO,
        segment -> {
          for (EffectLog.Item item : EffectLog.of(Log.REDO, segment)) {
            byte[] once = written(item.effect());
            assertThat(written(EffectCodec.read(new ByteSource(once, "An effect"))))
                .isEqualTo(once);
            if (item.effect() instanceof Effect.PutRecord put) {
              put.record().computeDigest();
            }
          }
        });
  }

  private static byte[] written(Effect effect) {
    ByteSink out = new ByteSink();
    EffectCodec.write(out, effect);
    return out.toArray();
  }

  /**
   * The input is a row's first and last revision, a byte each, and then what Zstd would give, since
   * a fuzzer gets nowhere through it.
   */
  private static Decoder journal(Path scratch, Log log, Consumer<Segment> decode) {
    return new RowDecoders(
        seeds(
            scratch,
            db ->
                db.segments(log, 0, Long.MAX_VALUE, 99).stream().map(RowDecoders::input).toList()),
        input -> {
          byte[] bytes = Arrays.copyOf(input, Math.max(2, input.length));
          long first = Math.max(1, bytes[0]);
          byte[] raw = Arrays.copyOfRange(bytes, 2, bytes.length);
          byte[] packed = new ByteSink().unsigned(2L * raw.length).raw(raw).toArray();
          decode.accept(
              new Segment(Segment.firstId(first), Math.max(first, bytes[1]), 0, 0, 0, packed));
        });
  }

  private static byte[] input(Segment row) {
    return new ByteSink()
        .u8((int) row.firstRevision())
        .u8((int) row.lastRevision())
        .raw(Compression.unpack(row.data(), "A seed"))
        .toArray();
  }

  static List<byte[]> seeds(Path scratch, Function<StorageReader, List<byte[]>> read) {
    try (World world = SampleWorld.open(scratch);
        StorageReader db = Inside.of(world).reader().begin()) {
      return read.apply(db);
    }
  }
}

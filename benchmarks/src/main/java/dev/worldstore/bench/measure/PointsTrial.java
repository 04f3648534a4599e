package dev.worldstore.bench.measure;

import dev.worldstore.Change;
import dev.worldstore.ChunkPos;
import dev.worldstore.RecordType;
import dev.worldstore.SavePoints;
import dev.worldstore.Saves;
import dev.worldstore.Seed;
import dev.worldstore.StoredChunk;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldSpec;
import dev.worldstore.bench.frame.Fork;
import dev.worldstore.bench.frame.Trial;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Plays matches in a corner of a world of stored chunks, and undoes each. Then it copies and
 * reopens that world. Arguments: the number of chunks, the number of timed matches.
 */
public final class PointsTrial implements Trial {
  private static final int EDITS = 5_000;
  private static final int RECORDS = 400;
  private static final int WARM_UP = 5;
  private static final int COPIES = 3;
  private static final int ARENA_BLOCKS = 128;
  private static final int CHUNKS_HIGH = 2;
  private static final int CHUNKS_WIDE = 10;
  private static final RecordType<Crate> CRATES = RecordType.json("crate", 1, Crate.class);
  private static final List<String> BLOCKS = List.of("air", "stone", "dirt", "ore", "planks");
  private static final WorldOptions OPTIONS =
      WorldOptions.defaults().withBlocks(BLOCKS).withBackups(false);

  /** A container's contents. */
  public record Crate(String item, int count) {}

  private final SplittableRandom random = new SplittableRandom(1);

  @Override
  public void run(Fork fork) {
    Saves saves = Saves.in(fork.folder());
    saves.build(
        "arena",
        WorldSpec.of(Seed.of(1), "stored", 1),
        OPTIONS,
        world -> build(world, fork.number(0)));
    String hash;
    try (World world = saves.open("arena", OPTIONS)) {
      world.savePoints().save("start");
      hash = world.contentHash();
      for (int match = -WARM_UP; match < fork.number(1); match++) {
        play(world);
        long pinned = world.savePoints().list().get(0).pinnedBytes();
        long start = System.nanoTime();
        SavePoints.Returned returned = world.savePoints().returnTo("start");
        if (match >= 0) {
          fork.report("return", 1e3 * Fork.secondsSince(start));
          fork.report("pinned", (double) pinned);
        }
        Fork.check("Records that came back", RECORDS, returned.records().size());
        Fork.check("The hash after a return", hash, world.contentHash());
      }
    }
    for (int i = 0; i < COPIES; i++) {
      long start = System.nanoTime();
      saves.copy("arena", "match");
      try (World copy = saves.open("match", OPTIONS)) {
        fork.report("copy", 1e3 * Fork.secondsSince(start));
        fork.report("bytes", (double) copy.info().bytes());
        Fork.check("The copy's hash", hash, copy.contentHash());
      }
      saves.delete("match");
    }
  }

  /** Each chunk is rough ground with some ore in it. */
  private void build(World world, int chunks) {
    int[] cells = new int[ChunkPos.VOLUME];
    for (int i = 0; i < chunks; i++) {
      for (int column = 0; column < 256; column++) {
        int ground = 7 + random.nextInt(2);
        for (int y = 0; y < 16; y++) {
          cells[256 * y + column] =
              y > ground ? 0 : y == ground ? 2 : random.nextInt(50) == 0 ? 3 : 1;
        }
      }
      int place = i / CHUNKS_HIGH;
      ChunkPos chunk = ChunkPos.of(place % CHUNKS_WIDE, i % CHUNKS_HIGH, place / CHUNKS_WIDE);
      world.change("builder").putChunks(chunk.box(), cells, StoredChunk.Origin.CHANGED).commit();
    }
    Change stock = world.change("builder");
    for (int i = 0; i < RECORDS; i++) {
      stock.put(CRATES, "c" + i, new Crate("arrow", 64));
    }
    stock.commit();
  }

  private void play(World world) {
    for (int i = 0; i < EDITS; i++) {
      world
          .change("player" + i % 16)
          .setBlock(
              random.nextInt(ARENA_BLOCKS),
              random.nextInt(16 * CHUNKS_HIGH),
              random.nextInt(ARENA_BLOCKS),
              BLOCKS.indexOf("planks"))
          .commit();
    }
    for (int i = 0; i < RECORDS; i++) {
      world
          .change("player" + i % 16)
          .put(CRATES, "c" + i, new Crate("arrow", random.nextInt(64)))
          .commit();
    }
    world.flush();
  }
}

package dev.worldstore.bench.store;

import dev.worldstore.Blocks;
import dev.worldstore.Box;
import dev.worldstore.Change;
import dev.worldstore.StoredChunk;
import dev.worldstore.World;
import java.nio.file.Path;

/** worldstore, with a change for each chunk. */
public final class WorldChunks implements ChunkStore {
  private static final String LIGHT = "light";

  private final World world;

  public WorldChunks(Path saves) {
    world = new WorldEdits(saves, WorldEdits.OPTIONS).world();
  }

  @Override
  public void save(Chunk chunk) {
    Change change = world.change("server");
    change.putChunks(chunk.box(), chunk.blocks(), StoredChunk.Origin.CHANGED);
    if (chunk.light() != null) {
      change.putLayer(chunk.box(), LIGHT, chunk.light());
    }
    change.commit();
  }

  @Override
  public void flush() {
    world.flush();
  }

  @Override
  public boolean load(Box box, byte[] blocks, byte[] light) {
    Blocks read = world.readBlocks(box);
    read.copyTo(blocks);
    return read.copyLayerTo(LIGHT, light).isEmpty();
  }

  /** The journal is never trimmed past the second-newest backup, so this takes two. */
  @Override
  public void compact() {
    world.care().backup();
    world.care().backup();
    world.care().compaction().run();
  }

  public void compactDensely() {
    world.care().compaction().dense().run();
  }

  @Override
  public long bytes() {
    return world.info().bytes();
  }

  @Override
  public void close() {
    world.close();
  }
}

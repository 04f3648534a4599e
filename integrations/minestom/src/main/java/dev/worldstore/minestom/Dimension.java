package dev.worldstore.minestom;

import dev.worldstore.Area;
import dev.worldstore.Box;
import dev.worldstore.World;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import net.minestom.server.instance.Chunk;
import net.minestom.server.instance.ChunkLoader;
import net.minestom.server.instance.DynamicChunk;
import net.minestom.server.instance.Instance;
import net.minestom.server.instance.InstanceContainer;
import net.minestom.server.instance.LightingChunk;
import net.minestom.server.instance.generator.Generator;
import net.minestom.server.world.DimensionType;
import org.jspecify.annotations.Nullable;

/** One attached instance, and its chunk loader. */
final class Dimension implements ChunkLoader {
  private static final int MAX_READERS = 8;

  final World world;
  final int number;
  final InstanceContainer instance;
  final BlockNames blocks;
  final BiomeLines biomes;
  final Forks forks = new Forks();
  final TickSaver saver;

  private final boolean lit;
  private final AtomicLong refreshes = new AtomicLong();
  private final Semaphore readers =
      new Semaphore(Math.min(Runtime.getRuntime().availableProcessors(), MAX_READERS));

  Dimension(
      World world,
      int number,
      InstanceContainer instance,
      BlockNames blocks,
      BiomeLines biomes,
      TickSaver saver) {
    if (instance.getChunkLoader() instanceof Dimension) {
      throw new IllegalStateException("The instance is attached to a world already");
    }
    if (!instance.getChunks().isEmpty()) {
      throw new IllegalStateException("Attach the instance before it loads any chunk");
    }
    Class<?> kind = instance.getChunkSupplier().createChunk(instance, 0, 0).getClass();
    if (kind != DynamicChunk.class && kind != LightingChunk.class) {
      throw new IllegalArgumentException(
          "The instance's chunks must be DynamicChunk or LightingChunk, not " + kind.getName());
    }
    this.world = world;
    this.number = number;
    this.instance = instance;
    this.blocks = blocks;
    this.biomes = biomes;
    this.saver = saver;
    lit = kind == LightingChunk.class;
  }

  /** Takes the instance over, and blocks to read its tags, time and weather. */
  void install() {
    String id = "instance:" + number;
    saver.tags.watch(
        id, instance.tagHandler(), null, SavedTags.of(world.get(SavedTags.TYPE, id).orElse(null)));
    saver.times.add(new TimeAndWeather(world, number, instance));
    instance.setChunkSupplier(this::newChunk);
    instance.setChunkLoader(this);
  }

  /** A game may lend the supplier to another instance, whose chunks are not this world's. */
  private Chunk newChunk(Instance owner, int x, int z) {
    if (!owner.equals(instance)) {
      return lit ? new LightingChunk(owner, x, z) : new DynamicChunk(owner, x, z);
    }
    return lit ? new SavedChunk.Lit(this, owner, x, z) : new SavedChunk.Plain(this, owner, x, z);
  }

  Box boxOf(Column.Key key) {
    DimensionType type = instance.getCachedDimensionType();
    return Box.column(key.x(), key.z(), type.minY(), type.maxY() - 1).inDimension(number);
  }

  /** Minestom starts a thread for each chunk, and hundreds of them would fight for connections. */
  Area read(Column.Key key) {
    readers.acquireUninterruptibly();
    try {
      return world.readArea(boxOf(key));
    } finally {
      readers.release();
    }
  }

  @Override
  public Chunk loadChunk(Instance owner, int chunkX, int chunkZ) {
    Chunk chunk = instance.getChunkSupplier().createChunk(owner, chunkX, chunkZ);
    Column column = SavedChunk.columnOf(chunk);
    if (column == null) {
      throw new IllegalStateException(
          "Edits would be lost: set the chunk supplier before attaching, and attach each instance");
    }
    ColumnLoad load = new ColumnLoad(this, column.key);
    Generator generator = instance.generator();
    if (generator != null && load.needsGenerator()) {
      forks.add(column.key, Generation.run(generator, column)).forEach(Column::forked);
    }
    load.layInto(column);
    if (!load.isWhole()) {
      chunk.onGenerate();
    }
    return chunk;
  }

  /** Hears that a chunk is about to be unloaded. */
  void unloading(Column column) {
    saver.entities.unloading(this, column.chunk);
    saver.tags.unwatch(column.key.id());
    column.endContainers();
    forks.unloaded(column);
  }

  /** Hears that a chunk is published. A rollback since its read could not have found it. */
  void published(Column column) {
    ColumnLoad.Outcome outcome = column.loaded;
    if (outcome != null) {
      saver.entities.arrive(this, column.chunk, outcome.entities());
      if (outcome.refreshes() != refreshes()) {
        ColumnRefresh.start(column);
      }
    }
  }

  long refreshes() {
    return refreshes.get();
  }

  /** Notes that the world has changed under a column, and returns it if it is loaded. */
  @Nullable Column outdate(Column.Key key) {
    refreshes.incrementAndGet();
    return SavedChunk.columnOf(instance.getChunk(key.x(), key.z()));
  }

  void refresh(Column.Key key) {
    Column column = outdate(key);
    if (column != null) {
      ColumnRefresh.start(column);
    }
  }

  void storeWhole(Chunk chunk) {
    saver.afterUnsaved(new WholeColumn(this, chunk)::tryCommit);
  }

  @Override
  public void saveChunk(Chunk chunk) {
    saveChunks(List.of(chunk));
  }

  /** The instance's own chunks have told of every edit; those of another are copied whole. */
  @Override
  public void saveChunks(Collection<Chunk> chunks) {
    for (Chunk chunk : chunks) {
      if (!chunk.getInstance().equals(instance)) {
        if (instance.isChunkLoaded(chunk.getChunkX(), chunk.getChunkZ())) {
          throw new IllegalStateException(
              "Unload " + chunk + " before saving another in its place");
        }
        storeWhole(chunk);
      }
    }
    saver.saveNow();
  }

  @Override
  public void saveInstance(Instance saved) {
    saver.saveNow();
  }

  @Override
  public boolean supportsParallelLoading() {
    return true;
  }

  @Override
  public boolean supportsParallelSaving() {
    return true;
  }
}

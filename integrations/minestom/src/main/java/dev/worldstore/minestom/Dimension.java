package dev.worldstore.minestom;

import dev.worldstore.Area;
import dev.worldstore.Box;
import dev.worldstore.World;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import net.minestom.server.instance.Chunk;
import net.minestom.server.instance.ChunkLoader;
import net.minestom.server.instance.DynamicChunk;
import net.minestom.server.instance.Instance;
import net.minestom.server.instance.InstanceContainer;
import net.minestom.server.instance.LightingChunk;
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
  final DroppedItems items;
  final TickSaver saver;

  private final boolean lit;
  private final Map<Column.Key, ColumnLoad> awaitingGenerator = new ConcurrentHashMap<>();
  private final AtomicLong refreshes = new AtomicLong();
  private final Semaphore readers =
      new Semaphore(Math.min(Runtime.getRuntime().availableProcessors(), MAX_READERS));

  Dimension(
      World world,
      int number,
      InstanceContainer instance,
      BlockNames blocks,
      BiomeLines biomes,
      DroppedItems items,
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
    this.items = items;
    this.saver = saver;
    lit = kind == LightingChunk.class;
  }

  void install() {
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
  public @Nullable Chunk loadChunk(Instance owner, int chunkX, int chunkZ) {
    Chunk probe = instance.getChunkSupplier().createChunk(owner, chunkX, chunkZ);
    Column column = SavedChunk.columnOf(probe);
    if (column == null) {
      throw new IllegalStateException(
          "Edits would be lost: set the chunk supplier before attaching, and attach each instance");
    }
    ColumnLoad load = new ColumnLoad(this, column.key);
    if (load.isWhole()) {
      load.layInto(column);
      return probe;
    }
    // Minestom now runs the generator, and then calls the chunk's onGenerate.
    awaitingGenerator.put(column.key, load);
    return null;
  }

  void finishLoad(Column column) {
    ColumnLoad load = awaitingGenerator.remove(column.key);
    if (load != null) {
      load.layInto(column);
    }
  }

  /** Hears that a chunk is published. A rollback since its read could not have found it. */
  void published(Column column) {
    ColumnLoad.Outcome outcome = column.loaded;
    if (outcome != null) {
      items.arrive(this, column.chunk, outcome.items());
      if (outcome.refreshes() != refreshes()) {
        ColumnRefresh.start(column);
      }
    }
  }

  long refreshes() {
    return refreshes.get();
  }

  void refresh(Column.Key key) {
    refreshes.incrementAndGet();
    Column column = SavedChunk.columnOf(instance.getChunk(key.x(), key.z()));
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

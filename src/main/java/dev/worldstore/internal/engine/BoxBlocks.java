package dev.worldstore.internal.engine;

import dev.worldstore.Blocks;
import dev.worldstore.Box;
import dev.worldstore.ChunkPos;
import dev.worldstore.StoredChunk;
import dev.worldstore.Terrain;
import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.BlockCube;
import dev.worldstore.internal.format.Cells;
import dev.worldstore.internal.format.ChunkData;
import dev.worldstore.internal.format.ChunkFacts;
import dev.worldstore.internal.format.EditRuns;
import dev.worldstore.internal.format.LayerCube;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.format.voxel.IndexedBlocks;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** The chunks of a box at one revision. */
public class BoxBlocks implements Blocks {
  private final BlockTable table;
  private final @Nullable Terrain terrain;
  private final Box box;
  private final long revision;
  private final List<ChunkPos> chunks;
  private final ChunkState[] states;

  BoxBlocks(
      BlockTable table, @Nullable Terrain terrain, Box box, long revision, ChunkState[] states) {
    this.table = table;
    this.terrain = terrain;
    this.box = box;
    this.revision = revision;
    this.chunks = box.chunks();
    this.states = states;
  }

  /** Wraps the chunks that another has read. */
  protected BoxBlocks(BoxBlocks read) {
    this(read.table, read.terrain, read.box, read.revision, read.states);
  }

  /** Returns the chunks of a box that is not too large for one read. */
  public static List<ChunkPos> chunksOf(Box box) {
    if (box.chunkCount() > Limits.READ_CHUNKS) {
      throw new WorldStoreException.LimitExceeded(
          "The box touches "
              + box.chunkCount()
              + " chunks; one read takes at most "
              + Limits.READ_CHUNKS);
    }
    return box.chunks();
  }

  @Override
  public Box box() {
    return box;
  }

  @Override
  public long revision() {
    return revision;
  }

  @Override
  public int getBlock(int x, int y, int z) {
    if (!box.contains(x, y, z)) {
      throw new WorldStoreException.Invalid("Block " + x + "," + y + "," + z + " is not in " + box);
    }
    int stored = stateAt(x >> 4, y >> 4, z >> 4).blockAt(Cells.of(x, y, z));
    return ChunkReads.blockOrTerrain(table, terrain, stored, box.dimension(), x, y, z);
  }

  private ChunkState stateAt(int chunkX, int chunkY, int chunkZ) {
    int sizeY = (box.maxY() >> 4) - (box.minY() >> 4) + 1;
    int sizeZ = (box.maxZ() >> 4) - (box.minZ() >> 4) + 1;
    int column = (chunkX - (box.minX() >> 4)) * sizeZ + chunkZ - (box.minZ() >> 4);
    return states[column * sizeY + chunkY - (box.minY() >> 4)];
  }

  private ChunkState stateOf(ChunkPos chunk) {
    int index = Collections.binarySearch(chunks, chunk);
    if (index < 0) {
      throw new WorldStoreException.Invalid(box + " does not touch " + chunk);
    }
    return states[index];
  }

  @Override
  public int[] palette(ChunkPos chunk, short[] indexes) {
    IdArray.requireCover(chunk.box(), indexes.length);
    ChunkState state = stateOf(chunk);
    BlockCube stored = state.data().blocks();
    if (stored == null || state.runs().length > 0) {
      int[] cells = new int[Cells.COUNT];
      fill(chunk, state, cells);
      return Palettes.of(cells, indexes);
    }
    if (stored.uniformBlock() >= 0) {
      return new int[] {table.toGame(stored.uniformBlock())};
    }
    IndexedBlocks blocks = stored.indexed();
    blocks.copyIndexes(indexes);
    return gameIds(blocks);
  }

  private int[] gameIds(IndexedBlocks blocks) {
    int[] ids = new int[blocks.palette().length];
    for (int i = 0; i < ids.length; i++) {
      ids[i] = table.toGame(blocks.palette()[i]);
    }
    return ids;
  }

  @Override
  public byte[] layer(ChunkPos chunk, String layer) {
    LayerCube cube = stateOf(chunk).data().layers().get(layer);
    if (cube == null) {
      return new byte[0];
    }
    return cube.uniformValue() >= 0 ? new byte[] {(byte) cube.uniformValue()} : cube.copyOfCells();
  }

  @Override
  public List<ChunkPos> copyTo(int[] blocks) {
    return copyTo(IdArray.of(box, blocks));
  }

  @Override
  public List<ChunkPos> copyTo(short[] blocks) {
    return copyTo(IdArray.of(box, blocks));
  }

  @Override
  public List<ChunkPos> copyTo(byte[] blocks) {
    IdArray target = IdArray.of(box, blocks);
    List<ChunkPos> absent = new ArrayList<>();
    IntUnaryOperator toGame = table::toGame;
    byte[] bytes = new byte[Cells.COUNT];
    int[] cells = null;
    for (int i = 0; i < states.length; i++) {
      BlockCube stored = states[i].data().blocks();
      if (stored != null && states[i].runs().length == 0 && stored.tryDecodeAs(toGame, bytes)) {
        new ChunkCells(box, chunks.get(i)).write(bytes, blocks);
      } else {
        cells = cells == null ? new int[Cells.COUNT] : cells;
        copyChunk(i, cells, target, absent);
      }
    }
    return absent;
  }

  private List<ChunkPos> copyTo(IdArray target) {
    List<ChunkPos> absent = new ArrayList<>();
    int[] cells = new int[Cells.COUNT];
    for (int i = 0; i < states.length; i++) {
      copyChunk(i, cells, target, absent);
    }
    return absent;
  }

  private void copyChunk(int i, int[] cells, IdArray target, List<ChunkPos> absent) {
    ChunkCells shared = new ChunkCells(box, chunks.get(i));
    BlockCube stored = states[i].data().blocks();
    if (stored != null && stored.uniformBlock() >= 0 && states[i].runs().length == 0) {
      int block = table.toGame(stored.uniformBlock());
      shared.forEachRow((index, from, to) -> target.fill(index, to - from, block));
      return;
    }
    boolean whole = fill(chunks.get(i), states[i], cells);
    int[] signs = {0};
    shared.forEachRow(
        (index, from, to) -> {
          target.write(index, cells, from, to);
          for (int cell = from; !whole && cell < to; cell++) {
            signs[0] |= cells[cell];
          }
        });
    if (signs[0] < 0) {
      absent.add(chunks.get(i));
    }
  }

  /** Fills a chunk's game ids, and returns true if each cell is sure to have a block. */
  private boolean fill(ChunkPos chunk, ChunkState state, int[] cells) {

    BlockCube stored = state.data().blocks();

    if (stored == null) {
      Arrays.fill(cells, terrain == null ? World.NO_BLOCK : 0);
      if (terrain != null) {
        terrain.fill(chunk, cells);
      }
    } else if (stored.uniformBlock() >= 0) {
      Arrays.fill(cells, table.toGame(stored.uniformBlock()));
    } else {
      IndexedBlocks blocks = stored.indexed();
      int[] ids = gameIds(blocks);
      for (int cell = 0; cell < Cells.COUNT; cell++) {
        cells[cell] = ids[blocks.indexAt(cell)];
      }
    }
    for (int i = 0; i < EditRuns.count(state.runs()); i++) {
      int run = EditRuns.run(state.runs(), i);
      Arrays.fill(
          cells,
          EditRuns.cell(run),
          EditRuns.cell(run) + EditRuns.length(run),
          table.toGame(EditRuns.block(run)));
    }
    return stored != null;
  }

  @Override
  public int applyEditsTo(int[] blocks) {
    return applyEditsTo(IdArray.of(box, blocks));
  }

  @Override
  public int applyEditsTo(short[] blocks) {
    return applyEditsTo(IdArray.of(box, blocks));
  }

  @Override
  public int applyEditsTo(byte[] blocks) {
    return applyEditsTo(IdArray.of(box, blocks));
  }

  private int applyEditsTo(IdArray target) {
    return forEachRun((x, y, z, length, block) -> target.fill(box.index(x, y, z), length, block));
  }

  @Override
  public int forEachEdit(Visitor visitor) {
    return forEachRun(
        (x, y, z, length, block) -> {
          for (int i = 0; i < length; i++) {
            visitor.visit(x + i, y, z, block);
          }
        });
  }

  private interface RunAction {
    void take(int x, int y, int z, int length, int block);
  }

  /** Shows the action the part of each run of edits that is in the box, and counts their blocks. */
  private int forEachRun(RunAction action) {

    int count = 0;
    for (int i = 0; i < states.length; i++) {
      ChunkPos chunk = chunks.get(i);
      byte[] runs = states[i].runs();
      for (int r = 0; r < EditRuns.count(runs); r++) {
        int run = EditRuns.run(runs, r);
        int cell = EditRuns.cell(run);
        int block = table.toGame(EditRuns.block(run));
        int y = Cells.y(chunk, cell);
        int z = Cells.z(chunk, cell);
        int first = Math.max(box.minX(), Cells.x(chunk, cell));
        int last = Math.min(box.maxX(), Cells.x(chunk, cell + EditRuns.length(run) - 1));
        if (first <= last && box.contains(first, y, z)) {
          action.take(first, y, z, last - first + 1, block);
          count += last - first + 1;
        }
      }
    }
    return count;
  }

  @Override
  public SortedMap<ChunkPos, StoredChunk> storedChunks() {
    SortedMap<ChunkPos, StoredChunk> stored = new TreeMap<>();
    for (int i = 0; i < states.length; i++) {
      ChunkData data = states[i].data();
      if (data.blocks() != null) {
        var origin = data.generated() ? StoredChunk.Origin.GENERATED : StoredChunk.Origin.CHANGED;
        stored.put(chunks.get(i), new ChunkFacts(origin, Instant.ofEpochSecond(data.savedAt())));
      }
    }
    return stored;
  }

  @Override
  public Set<String> layers() {
    Set<String> names = new TreeSet<>();
    for (ChunkState state : states) {
      names.addAll(state.data().layers().keySet());
    }
    return names;
  }

  @Override
  public List<ChunkPos> copyLayerTo(String layer, byte[] values) {
    IdArray.requireCover(box, values.length);
    List<ChunkPos> absent = new ArrayList<>();
    byte[] spare = new byte[Cells.COUNT];
    for (int i = 0; i < states.length; i++) {
      LayerCube cube = states[i].data().layers().get(layer);
      if (cube == null) {
        absent.add(chunks.get(i));
      } else {
        new ChunkCells(box, chunks.get(i)).write(cube.cells(spare), values);
      }
    }
    return absent;
  }
}

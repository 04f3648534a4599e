package dev.worldstore.importer;

import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import dev.worldstore.Change;
import dev.worldstore.ChunkPos;
import dev.worldstore.Property;
import dev.worldstore.RecordType;
import dev.worldstore.StoredChunk;
import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import net.kyori.adventure.nbt.BinaryTag;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.kyori.adventure.nbt.NumberBinaryTag;

/** Writes Minecraft's chunks to a world, each whole or not at all. */
final class ColumnWriter {
  private static final RecordType<byte[]> BLOCK_ENTITIES = RecordType.bytes("block_entity", 1);
  private static final Property<Long> OLDEST_VERSION = Property.ofLong("data_version_min");
  private static final Property<Long> NEWEST_VERSION = Property.ofLong("data_version_max");
  private static final int FIRST_VERSION_WITHOUT_DEFAULTS = 5023;

  private final World world;
  private final Tally tally;
  private final BiomeTable biomes = new BiomeTable();
  private final int[] blocks = new int[ChunkPos.VOLUME];
  private long oldestVersion = Long.MAX_VALUE;
  private long newestVersion = Long.MIN_VALUE;

  ColumnWriter(World world, Tally tally) {
    this.world = world;
    this.tally = tally;
  }

  /** Imports the chunk in one slot of a region file, if it is finished. */
  void copy(int dimension, RegionFile file, int slot) throws IOException, Unreadable {
    AnvilChunk chunk = new AnvilChunk(file.chunk(slot));
    if (!chunk.isFinished()) {
      tally.leftOut("unfinished_chunks", 1);
      return;
    }
    ChunkPos column = place(dimension, file, slot, chunk);
    // All that can be wrong with the chunk shows here, before anything is written.
    List<AnvilChunk.Section> sections = chunk.sections();
    Change change = Source.changeAt(world, file.savedAt(slot));
    for (AnvilChunk.Section section : sections) {
      change = withRoom(change, file.savedAt(slot));
      put(change, new ChunkPos(dimension, column.x(), section.y(), column.z()).box(), section);
    }
    change.commit();
    Set<BlockPos> taken = new HashSet<>();
    for (BinaryTag entity : chunk.blockEntities()) {
      try {
        attach(entity, chunk, column, taken, Source.changeAt(world, file.savedAt(slot)));
      } catch (Unreadable e) {
        tally.problem("block_entities", file.describe(slot), e);
      }
    }
    count(chunk, sections);
  }

  /** Writes what is known only after the last chunk. */
  void finish(Change change) {
    biomes.putNames(change);
    tally.imported("biomes", biomes.size());
    if (oldestVersion <= newestVersion) {
      change.set(OLDEST_VERSION, oldestVersion).set(NEWEST_VERSION, newestVersion);
      tally.notRead("the chunks' height maps, structure data and inhabited time");
    }
    if (newestVersion >= FIRST_VERSION_WITHOUT_DEFAULTS) {
      tally.note(
          "From Minecraft 26.3 on, a block in its default state is named without properties.");
    }
  }

  private ChunkPos place(int dimension, RegionFile file, int slot, AnvilChunk chunk)
      throws Unreadable {
    int x = chunk.position("xPos");
    int z = chunk.position("zPos");
    if (((x - file.chunkX(slot)) & 31) != 0 || ((z - file.chunkZ(slot)) & 31) != 0) {
      throw new Unreadable("its place in the file holds chunk " + x + "," + z);
    }
    if (file.knowsPosition() && (x != file.chunkX(slot) || z != file.chunkZ(slot))) {
      tally.note("A region file was renamed. As in Minecraft, its name decides where it lies.");
      return new ChunkPos(dimension, file.chunkX(slot), 0, file.chunkZ(slot));
    }
    return new ChunkPos(dimension, x, 0, z);
  }

  private Change withRoom(Change change, long savedAt) {
    if (change.fullness() < 0.5) {
      return change;
    }
    change.commit();
    return Source.changeAt(world, savedAt);
  }

  private void put(Change change, Box box, AnvilChunk.Section section) {
    int[] ids = section.blocks().names().stream().mapToInt(world::blockId).toArray();
    char[] indexes = section.blocks().indexes();
    for (int i = 0; i < blocks.length; i++) {
      blocks[i] = ids[indexes[i]];
    }
    // Nothing here can make Minecraft's terrain again, so compaction must never drop it.
    change.putChunks(box, blocks, StoredChunk.Origin.CHANGED);
    if (section.light() != null) {
      change.putLayer(box, "light", section.light());
    }
    if (section.biomes() != null) {
      biomes.put(change, box, section.biomes());
    }
  }

  private void attach(
      BinaryTag entity, AnvilChunk chunk, ChunkPos column, Set<BlockPos> taken, Change change)
      throws IOException, Unreadable {
    if (!(entity instanceof CompoundBinaryTag tag)
        || !(tag.get("x") instanceof NumberBinaryTag x)
        || !(tag.get("y") instanceof NumberBinaryTag y)
        || !(tag.get("z") instanceof NumberBinaryTag z)) {
      throw new Unreadable("a block entity has no position");
    }
    String what = "the block entity at " + x.intValue() + "," + y.intValue() + "," + z.intValue();
    if (x.intValue() >> 4 != chunk.position("xPos")
        || z.intValue() >> 4 != chunk.position("zPos")) {
      throw new Unreadable(what + " lies outside it");
    }
    BlockPos at =
        new BlockPos(
            column.dimension(),
            column.x() * 16 + (x.intValue() & 15),
            y.intValue(),
            column.z() * 16 + (z.intValue() & 15));
    if (!taken.add(at)) {
      throw new Unreadable(what + " is there twice; the first is kept");
    }
    try {
      change.attach(BLOCK_ENTITIES, at, Nbt.write(tag.putInt("x", at.x()).putInt("z", at.z())));
    } catch (WorldStoreException.LimitExceeded e) {
      throw new Unreadable("oversized", what + " is too large: " + e.getMessage());
    }
    change.commit();
    tally.imported("block_entities", 1);
  }

  private void count(AnvilChunk chunk, List<AnvilChunk.Section> sections) {
    tally.imported(Tally.CHUNKS, 1);
    tally.imported("sections", sections.size());
    tally.imported("chunks_with_light", sections.stream().anyMatch(s -> s.light() != null) ? 1 : 0);
    tally.leftOut("entities", chunk.entityCount());
    tally.leftOut("scheduled_ticks", chunk.scheduledTickCount());
    oldestVersion = Math.min(oldestVersion, chunk.dataVersion());
    newestVersion = Math.max(newestVersion, chunk.dataVersion());
  }
}

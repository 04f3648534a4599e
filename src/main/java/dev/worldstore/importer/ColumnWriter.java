package dev.worldstore.importer;

import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import dev.worldstore.Change;
import dev.worldstore.ChunkPos;
import dev.worldstore.StoredChunk;
import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import net.kyori.adventure.nbt.BinaryTag;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.kyori.adventure.nbt.ListBinaryTag;
import net.kyori.adventure.nbt.NumberBinaryTag;

/** Writes Minecraft's chunks and entities to a world. */
final class ColumnWriter {
  private final World world;
  private final Tally tally;
  private final BiomeTable biomes = new BiomeTable();
  private final int[] blocks = new int[ChunkPos.VOLUME];
  private long oldestVersion = Long.MAX_VALUE;
  private long newestVersion = Long.MIN_VALUE;
  private long entitiesWithoutId;

  ColumnWriter(World world, Tally tally) {
    this.world = world;
    this.tally = tally;
  }

  /** Imports the chunk in one slot of a region file, whole or not at all, if it is finished. */
  void copy(int dimension, RegionFile file, int slot) throws IOException, Unreadable {
    AnvilChunk chunk = new AnvilChunk(file.chunk(slot));
    if (!chunk.isFinished()) {
      tally.leftOut(Tally.UNFINISHED, 1);
      return;
    }
    Column column = chunk.column(dimension, file, slot, tally);
    put(column, file.describe(slot));
    putEntities(dimension, chunk.entities(column.at()), chunk.dataVersion(), file.describe(slot));
  }

  /** {@code where} names the chunk in a message. */
  void put(Column column, String where) throws IOException {
    ChunkPos at = column.at();
    Change change = Source.changeAt(world, column.savedAt());
    for (Column.Section section : column.sections()) {
      if (change.fullness() >= 0.5) {
        change.commit();
        change = Source.changeAt(world, column.savedAt());
      }
      put(change, new ChunkPos(at.dimension(), at.x(), section.y(), at.z()).box(), section);
    }
    change.commit();
    Set<BlockPos> taken = new HashSet<>();
    for (BinaryTag entity : column.blockEntities()) {
      tally.attempt("block_entities", where, () -> attach(entity, column, taken));
    }
    CompoundBinaryTag rest = column.rest();
    if (rest != null) {
      tally.attempt(
          "chunk_tags",
          where,
          () ->
              world
                  .change(Source.ACTOR)
                  .put(Column.REST, Column.id(at), NbtIo.write(rest, NbtIo.ZLIB))
                  .commit());
    }
    tally.imported(Tally.CHUNKS, 1);
    tally.imported("sections", column.sections().size());
    tally.imported(
        "chunks_with_light", column.sections().stream().anyMatch(s -> s.light() != null) ? 1 : 0);
    oldestVersion = Math.min(oldestVersion, column.dataVersion());
    newestVersion = Math.max(newestVersion, column.dataVersion());
  }

  void putEntities(int dimension, ListBinaryTag entities, int dataVersion, String where)
      throws IOException {
    for (BinaryTag entity : entities) {
      tally.attempt("entities", where, () -> putEntity(dimension, entity, dataVersion));
    }
  }

  /** Commits what is known only after the last chunk, or refuses a source that had none. */
  void finish(Path source) {
    tally.refuseTotalLoss();
    if (oldestVersion > newestVersion) {
      throw new WorldStoreException.Damaged(
          tally.named(source + " holds no finished chunk, so there is nothing to import"));
    }
    Change change = world.change(Source.ACTOR);
    biomes.putNames(change);
    tally.imported("biomes", biomes.size());
    change
        .set(Dimensions.NAMES, Dimensions.format(tally.dimensions()))
        .set(Column.OLDEST_VERSION, oldestVersion)
        .set(Column.NEWEST_VERSION, newestVersion)
        .commit();
    if (newestVersion >= DataVersions.DEFAULT_STATES) {
      tally.note(
          "From Minecraft 26.3 on, a block in its default state is named without properties.");
    }
    world.care().compaction().run();
  }

  private void put(Change change, Box box, Column.Section section) {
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

  private void attach(BinaryTag entity, Column column, Set<BlockPos> taken) throws Unreadable {
    if (!(entity instanceof CompoundBinaryTag tag)
        || !(tag.get("x") instanceof NumberBinaryTag x)
        || !(tag.get("y") instanceof NumberBinaryTag y)
        || !(tag.get("z") instanceof NumberBinaryTag z)) {
      throw new Unreadable("a block entity has no position");
    }
    BlockPos at = new BlockPos(column.at().dimension(), x.intValue(), y.intValue(), z.intValue());
    String what = "the block entity at " + at.x() + "," + at.y() + "," + at.z();
    if (at.x() >> 4 != column.at().x() || at.z() >> 4 != column.at().z()) {
      throw new Unreadable(what + " lies outside it");
    }
    if (!taken.add(at)) {
      throw new Unreadable(what + " is there twice; the first is kept");
    }
    NbtRecord record = NbtRecord.of(Nbt.without(tag, "x", "y", "z"), column.dataVersion());
    Source.changeAt(world, column.savedAt()).attach(NbtRecord.BLOCK_ENTITY, at, record).commit();
    tally.imported("block_entities", 1);
  }

  private void putEntity(int dimension, BinaryTag entity, int dataVersion) throws Unreadable {
    if (!(entity instanceof CompoundBinaryTag tag)) {
      throw new Unreadable("an entity is no compound");
    }
    NbtRecord record =
        NbtRecord.of(tag.remove("Pos"), dataVersion).withPosition(Nbt.position(tag, dimension));
    String id = Nbt.uuid(tag);
    // Copied regions and pasted builds leave entities that share a UUID.
    if (id.isEmpty() || world.get(NbtRecord.ENTITY, id).isPresent()) {
      id += "#" + ++entitiesWithoutId;
    }
    world.change(Source.ACTOR).put(NbtRecord.ENTITY, id, record).commit();
    tally.imported("entities", 1);
  }
}

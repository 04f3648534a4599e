package dev.worldstore.importer;

import dev.worldstore.Area;
import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import dev.worldstore.ChunkPos;
import dev.worldstore.Property;
import dev.worldstore.RawRecord;
import dev.worldstore.StoredChunk;
import dev.worldstore.World;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.function.Predicate;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.kyori.adventure.nbt.ListBinaryTag;
import org.jspecify.annotations.Nullable;

/** Exports a world's columns, one at a time and each once, with the records that lie in them. */
final class ColumnExport {
  /** A section's Y is one byte. */
  static final int MIN_Y = Byte.MIN_VALUE * 16;

  static final int MAX_Y = Byte.MAX_VALUE * 16 + 15;

  private static final byte[] DAYLIGHT = {(byte) 0xf0};

  private final World world;
  private final RegionFolders regions;
  private final Tally tally;
  private final List<String> biomes;
  private final boolean imported;
  private final int oldestVersion;
  private final int newestVersion;
  private final short[] indexes = new short[ChunkPos.VOLUME];

  ColumnExport(World world, RegionFolders regions, Tally tally) {
    this.world = world;
    this.regions = regions;
    this.tally = tally;
    biomes = world.get(BiomeTable.NAMES).orElse("").lines().toList();
    imported = world.get(Column.OLDEST_VERSION).isPresent();
    oldestVersion = version(world, Column.OLDEST_VERSION);
    newestVersion = version(world, Column.NEWEST_VERSION);
  }

  static int version(World world, Property<Long> which) {
    return world
        .get(which)
        .filter(version -> version > 0)
        .map(Long::intValue)
        .orElse(DataVersions.ASSUMED);
  }

  /** Writes the column of a section unless that is done, and returns whether it has any block. */
  boolean blocks(ChunkPos section) throws IOException {
    ChunkPos at = new ChunkPos(section.dimension(), section.x(), 0, section.z());
    if (regions.has(RegionFolders.CHUNKS, at)) {
      return true;
    }
    Area area = world.readArea(box(at, MIN_Y, MAX_Y));
    IntSummaryStatistics stored =
        area.storedChunks().keySet().stream().mapToInt(ChunkPos::y).summaryStatistics();
    IntSummaryStatistics edited = new IntSummaryStatistics();
    area.forEachEdit((x, y, z, block) -> edited.accept(y >> 4));

    CompoundBinaryTag kept = keptRest(at);
    int version = kept == null ? guessVersion(stored) : kept.getInt("DataVersion", newestVersion);
    // An Anvil chunk was stored over its world's whole height. Any other gets the usual one.
    IntSummaryStatistics height = new IntSummaryStatistics();
    height.combine(stored);
    if (kept == null || stored.getCount() == 0) {
      boolean deep = version >= DataVersions.FLAT_CHUNKS && Math.abs((long) at.dimension()) != 1;
      height.accept(deep ? AnvilChunk.DEEP_BOTTOM : 0);
      height.accept(deep ? AnvilChunk.DEEP_TOP : AnvilChunk.CLASSIC_TOP);
    }
    CompoundBinaryTag rest = kept == null ? ChunkTags.newRest(version, height.getMin()) : kept;
    if (edited.getMin() < height.getMin() || edited.getMax() > height.getMax()) {
      tally.note(
          "Some edits lie above or below their world's height. They are written, but Minecraft shows them only under a data pack that makes the world taller.");
    }
    height.combine(edited);

    boolean hasBlocks = false;
    boolean hasGaps = false;
    List<Column.Section> sections = new ArrayList<>();
    for (int y = height.getMin(); y <= height.getMax(); y++) {
      ChunkPos cube = new ChunkPos(at.dimension(), at.x(), y, at.z());
      int[] ids = area.palette(cube, indexes);
      hasBlocks |= Arrays.stream(ids).anyMatch(id -> id != World.NO_BLOCK);
      hasGaps |= Arrays.stream(ids).anyMatch(id -> id == World.NO_BLOCK);
      boolean flat = ChunkTags.isClassic(rest) && version < DataVersions.CUBIC_BIOMES;
      sections.add(
          new Column.Section(
              y,
              named(ids),
              BiomeTable.read(area, cube, biomes, flat),
              light(area, cube, version, edited.getCount() > 0)));
    }
    if (!hasBlocks) {
      return false;
    }
    if (hasGaps && !(imported && stored.getCount() > 0)) {
      tally.problem(
          Tally.CHUNKS,
          describe(at),
          new Unreadable(
              "land_of",
              "its land is not stored and no terrain generates it, so its blocks stand in air"));
    }
    Instant savedAt =
        area.storedChunks().values().stream()
            .map(StoredChunk::savedAt)
            .max(Comparator.naturalOrder())
            .filter(time -> edited.getCount() == 0)
            .orElseGet(Instant::now);
    Column column =
        new Column(
            at,
            savedAt.getEpochSecond(),
            version,
            sections,
            blockEntities(area, version, kept != null),
            rest);
    boolean holdsEntities = ChunkTags.isClassic(rest) && version < DataVersions.ENTITY_FILES;
    ListBinaryTag inside = entities(at, holdsEntities);
    regions.add(RegionFolders.CHUNKS, at, ChunkTags.write(column, rest, inside), savedAt);
    tally.imported(Tally.CHUNKS, 1);
    return true;
  }

  /** Writes the entities of a column that has no blocks, unless that is done. */
  void entities(ChunkPos section) throws IOException {
    if (!regions.has(RegionFolders.CHUNKS, section)
        && !regions.has(RegionFolders.ENTITIES, section)) {
      entities(section, false);
    }
  }

  /** Writes a column's entities, but returns those that belong in a chunk of before 1.17. */
  private ListBinaryTag entities(ChunkPos at, boolean oldChunk) throws IOException {
    Box column = box(at, Integer.MIN_VALUE, Integer.MAX_VALUE);
    Collection<NbtRecord> entities = world.repository(NbtRecord.ENTITY).in(column).values();
    Predicate<NbtRecord> old = each -> oldChunk && each.dataVersion() < DataVersions.ENTITY_FILES;
    // The oldest, so that Minecraft upgrades those that need it.
    int version =
        entities.stream()
            .filter(old.negate())
            .mapToInt(each -> each.dataVersion() > 0 ? each.dataVersion() : newestVersion)
            .min()
            .orElse(newestVersion);
    List<CompoundBinaryTag> inside = new ArrayList<>();
    List<CompoundBinaryTag> apart = new ArrayList<>();
    for (NbtRecord entity : entities) {
      tally.attempt(
          "entities",
          describe(at),
          () -> {
            if (old.test(entity)) {
              inside.add(ItemTags.of(entity, entity.dataVersion(), tally));
            } else {
              apart.add(ItemTags.of(entity, version, tally));
            }
            tally.imported("entities", 1);
          });
    }
    if (!apart.isEmpty()) {
      CompoundBinaryTag chunk =
          CompoundBinaryTag.builder()
              .putInt("DataVersion", version)
              .putIntArray("Position", new int[] {at.x(), at.z()})
              .put("Entities", Nbt.list(apart))
              .build();
      regions.add(RegionFolders.ENTITIES, at, chunk, Instant.now());
    }
    return Nbt.list(inside);
  }

  private ListBinaryTag blockEntities(Area area, int version, boolean fromAnvil)
      throws IOException {
    List<CompoundBinaryTag> tags = new ArrayList<>();
    for (RawRecord record : area.rawRecords()) {
      BlockPos at = record.attachedTo();
      if (at != null && record.key().type().equals(NbtRecord.BLOCK_ENTITY.name())) {
        tally.attempt(
            "block_entities",
            record.key().toString(),
            () -> {
              NbtRecord saved =
                  world.repository(NbtRecord.BLOCK_ENTITY).attachedTo(at).orElseThrow();
              String block = nameOf(area.getBlock(at.x(), at.y(), at.z()));
              CompoundBinaryTag tag =
                  BlockEntityIds.withId(
                      ItemTags.of(saved, version, tally),
                      block,
                      fromAnvil,
                      record.key().id(),
                      tally);
              tags.add(tag.putInt("x", at.x()).putInt("y", at.y()).putInt("z", at.z()));
              tally.imported("block_entities", 1);
            });
      }
    }
    return Nbt.list(tags);
  }

  private @Nullable CompoundBinaryTag keptRest(ChunkPos at) {
    try {
      byte[] stored = world.get(Column.REST, Column.id(at)).orElse(null);
      return stored == null ? null : NbtIo.read(stored, NbtIo.ZLIB);
    } catch (Unreadable e) {
      tally.problem("chunk_tags", describe(at), e);
      return null;
    }
  }

  /** The oldest is the safest guess, as Minecraft then upgrades whatever needs it. */
  private int guessVersion(IntSummaryStatistics stored) {
    boolean deep = stored.getMin() < 0 && oldestVersion < DataVersions.FLAT_CHUNKS;
    if (stored.getCount() == 0 || oldestVersion == newestVersion) {
      return newestVersion;
    }
    tally.note(
        "Some chunks do not say which version of Minecraft saved them, so the world's oldest that fits is assumed.");
    return deep ? newestVersion : oldestVersion;
  }

  private Paletted named(int[] ids) {
    return Paletted.of(
        ChunkPos.VOLUME, i -> ids[ids.length == 1 ? 0 : indexes[i] & 0xffff], this::nameOf);
  }

  private String nameOf(int block) {
    return block == World.NO_BLOCK ? Paletted.AIR : world.blockName(block);
  }

  /**
   * Edits outdate the stored light. From 1.14 on Minecraft works it out, and before it needs some.
   */
  private static byte @Nullable [] light(Area area, ChunkPos cube, int version, boolean edited) {
    byte[] light = area.layer(cube, "light");
    if (version < DataVersions.OPTIONAL_LIGHT) {
      return light.length == 0 ? DAYLIGHT : light;
    }
    return light.length == 0 || edited ? null : light;
  }

  String describe(ChunkPos at) {
    return "chunk " + at.x() + "," + at.z() + " of " + regions.dimensions().name(at.dimension());
  }

  private static Box box(ChunkPos at, int minY, int maxY) {
    return Box.column(at.x(), at.z(), minY, maxY).inDimension(at.dimension());
  }
}

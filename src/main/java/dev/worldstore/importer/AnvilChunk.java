package dev.worldstore.importer;

import dev.worldstore.ChunkPos;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import net.kyori.adventure.nbt.BinaryTag;
import net.kyori.adventure.nbt.BinaryTagTypes;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.kyori.adventure.nbt.ListBinaryTag;
import net.kyori.adventure.nbt.NumberBinaryTag;

/** One Minecraft chunk, a column of sections, in any layout from 1.13 on. */
final class AnvilChunk {
  static final int DEEP_BOTTOM = -4;
  static final int DEEP_TOP = 19;
  static final int CLASSIC_TOP = 15;

  private static final int MAX_POSITION = 32_000_000;
  private static final int MAX_SECTIONS = 256;
  private static final int LIGHT_BYTES = ChunkPos.VOLUME / 2;

  /**
   * The statuses after which no block changes. An upgrade leaves a played chunk at one of the last
   * four, until a player comes near.
   */
  private static final Set<String> FINISHED =
      Set.of(
          "full", "fullchunk", "postprocessed", "finalized", "heightmaps", "mobs_spawned", "spawn");

  /** The tags that become blocks, layers and records, or that Minecraft works out again. */
  private static final String[] TAKEN = {
    "xPos",
    "zPos",
    "Sections",
    "sections",
    "Biomes",
    "TileEntities",
    "block_entities",
    "Entities",
    "entities",
    "Heightmaps",
    "isLightOn",
    "starlight.light_version"
  };

  private static final List<String> TICKS =
      List.of("block_ticks", "fluid_ticks", "TileTicks", "LiquidTicks");

  private static final Paletted AIR =
      new Paletted(List.of(Paletted.AIR), new char[ChunkPos.VOLUME]);

  private final int dataVersion;
  private final CompoundBinaryTag root;
  private final CompoundBinaryTag level;

  /** Whether it is laid out as before 1.18: in a Level tag, and without its empty sections. */
  private final boolean classic;

  AnvilChunk(CompoundBinaryTag root) throws Unreadable {
    this.root = root;
    dataVersion = root.getInt("DataVersion");
    classic = root.get("Level") instanceof CompoundBinaryTag;
    level = root.getCompound("Level", root);
    if (classic && dataVersion < DataVersions.NAMED_BLOCKS) {
      throw new Unreadable(
          "too_old",
          "it is from before Minecraft 1.13 ("
              + (dataVersion == 0 ? "no DataVersion" : "DataVersion " + dataVersion)
              + "); Optimize World in a newer Minecraft converts it");
    }
    if (status().isEmpty()) {
      throw new Unreadable("it has no Status, so it is no chunk of terrain");
    }
  }

  int dataVersion() {
    return dataVersion;
  }

  boolean isFinished() {
    // The upgrade to 1.18 sets the status back to empty, to generate the land below Y 0.
    String target = level.getCompound("below_zero_retrogen").getString("target_status");
    return Stream.of(status(), target)
            .anyMatch(status -> FINISHED.contains(status.replace("minecraft:", "")))
        // The upgrade to 1.13 gives still earlier statuses to chunks that were never lit.
        || level.getBoolean("TerrainPopulated")
        || level.getLong("InhabitedTime") > 0;
  }

  private String status() {
    return level.getString("Status", level.getString("status"));
  }

  /** Returns the chunk where its slot of a region file places it. All its faults show here. */
  Column column(int dimension, RegionFile file, int slot, Tally tally) throws Unreadable {
    int x = position("xPos", file, file.chunkX(slot));
    int z = position("zPos", file, file.chunkZ(slot));
    if (((x - file.chunkX(slot)) & 31) != 0 || ((z - file.chunkZ(slot)) & 31) != 0) {
      throw new Unreadable("its place in the file holds chunk " + x + "," + z);
    }
    ListBinaryTag blockEntities = level.getList(classic ? "TileEntities" : "block_entities");
    CompoundBinaryTag rest = Nbt.without(level, TAKEN);
    ChunkPos at = new ChunkPos(dimension, x, 0, z);
    if (file.knowsPosition() && (x != file.chunkX(slot) || z != file.chunkZ(slot))) {
      tally.note("A region file was renamed. As in Minecraft, its name decides where it lies.");
      at = new ChunkPos(dimension, file.chunkX(slot), 0, file.chunkZ(slot));
      blockEntities = Moved.blocks(blockEntities, 16 * (at.x() - x), 16 * (at.z() - z));
      for (String key : TICKS) {
        if (rest.get(key) instanceof ListBinaryTag ticks) {
          rest = rest.put(key, Moved.blocks(ticks, 16 * (at.x() - x), 16 * (at.z() - z)));
        }
      }
    }
    return new Column(
        at,
        file.savedAt(slot),
        dataVersion,
        sections(tally),
        blockEntities,
        classic ? root.put("Level", rest) : rest);
  }

  /** Some servers leave the position to the region file's name and header. */
  private int position(String key, RegionFile file, int bySlot) throws Unreadable {
    if (level.get(key) == null && file.knowsPosition()) {
      return bySlot;
    }
    if (level.get(key) instanceof NumberBinaryTag number
        && Math.abs(number.doubleValue()) <= MAX_POSITION) {
      return number.intValue();
    }
    throw new Unreadable("its " + key + " is missing or out of range");
  }

  /** The entities of before 1.17, which also stay here through an upgrade until the chunk loads. */
  ListBinaryTag entities(ChunkPos at) {
    return placed(
        level.getList("Entities", level.getList("entities")),
        at.x() - level.getInt("xPos", at.x()),
        at.z() - level.getInt("zPos", at.z()));
  }

  /** The entities of a chunk in {@code entities/}, where its slot of the file places them. */
  static ListBinaryTag entities(CompoundBinaryTag chunk, RegionFile file, int slot) {
    int[] saved = chunk.getIntArray("Position");
    ListBinaryTag entities = chunk.getList("Entities");
    return file.knowsPosition() && saved.length == 2
        ? placed(entities, file.chunkX(slot) - saved[0], file.chunkZ(slot) - saved[1])
        : entities;
  }

  private static ListBinaryTag placed(ListBinaryTag entities, int chunksX, int chunksZ) {
    return chunksX == 0 && chunksZ == 0
        ? entities
        : Moved.entities(entities, 16.0 * chunksX, 0, 16.0 * chunksZ);
  }

  /** Every section of the world's height, from the bottom up; those that it omits are air. */
  List<Column.Section> sections(Tally tally) throws Unreadable {
    NavigableMap<Integer, CompoundBinaryTag> tags = sectionTags();
    int[] legacyBiomes = level.getIntArray("Biomes");
    int bottom = classic ? 0 : level.getInt("yPos", Integer.MAX_VALUE);
    int top = classic ? CLASSIC_TOP : bottom == DEEP_BOTTOM ? DEEP_TOP : Integer.MIN_VALUE;
    // A data pack can give a 1.17 world another height. Only the number of biomes tells of it.
    int height = legacyBiomes.length / Paletted.BIOME_CELLS;
    boolean custom =
        dataVersion >= DataVersions.CUSTOM_HEIGHT
            && height > 0
            && height != CLASSIC_TOP + 1
            && height <= MAX_SECTIONS;
    if (custom) {
      bottom = height == DEEP_TOP - DEEP_BOTTOM + 1 ? DEEP_BOTTOM : 0;
      top = Integer.MIN_VALUE;
    }
    int lowest = Integer.MAX_VALUE;
    for (Map.Entry<Integer, CompoundBinaryTag> entry : tags.entrySet()) {
      // Sections just outside the world hold light alone.
      Set<String> keys = entry.getValue().keySet();
      if (keys.contains("block_states") || keys.contains("Palette") || keys.contains("biomes")) {
        bottom = Math.min(bottom, entry.getKey());
        top = Math.max(top, entry.getKey());
        lowest = Math.min(lowest, entry.getKey());
      }
    }
    if (custom) {
      bottom =
          Math.max(bottom, Math.min(lowest, top == Integer.MIN_VALUE ? bottom : top - height + 1));
      top = Math.max(top, bottom + height - 1);
      tally.note(
          "Chunks of 1.17 do not say where a world of "
              + 16 * height
              + " blocks' height begins. Y "
              + 16 * bottom
              + " is assumed, which places their biomes and air; the blocks are exact.");
    }
    if (bottom < Byte.MIN_VALUE) {
      throw new Unreadable("its yPos is " + bottom);
    }
    boolean lit =
        tags.values().stream()
            .anyMatch(tag -> tag.get("SkyLight") != null || tag.get("BlockLight") != null);
    List<Column.Section> sections = new ArrayList<>();
    for (int y = bottom; y <= top; y++) {
      CompoundBinaryTag tag = tags.getOrDefault(y, CompoundBinaryTag.empty());
      CompoundBinaryTag biomes = tag.getCompound("biomes");
      sections.add(
          new Column.Section(
              y,
              blocks(tag),
              biomes.size() == 0
                  ? LegacyBiomes.section(legacyBiomes, y - bottom)
                  : Paletted.biomes(biomes.getList("palette"), biomes.getLongArray("data")),
              lit ? light(skyLight(tags, y), nibbles(tag, "BlockLight")) : null));
    }
    return sections;
  }

  private NavigableMap<Integer, CompoundBinaryTag> sectionTags() throws Unreadable {
    String key = classic ? "Sections" : "sections";
    BinaryTag list = level.get(key);
    if (list == null ? !classic : list.type() != BinaryTagTypes.LIST) {
      throw new Unreadable("it has no list of " + key);
    }
    NavigableMap<Integer, CompoundBinaryTag> tags = new TreeMap<>();
    for (BinaryTag entry : level.getList(key)) {
      if (!(entry instanceof CompoundBinaryTag tag)
          || !(tag.get("Y") instanceof NumberBinaryTag y)
          || y.intValue() != y.byteValue()) {
        throw new Unreadable("a section's Y is missing or out of range");
      }
      if (tags.put(y.intValue(), tag) != null) {
        throw new Unreadable("it has two sections at Y " + y.intValue());
      }
    }
    return tags;
  }

  private Paletted blocks(CompoundBinaryTag section) throws Unreadable {
    boolean padded = dataVersion >= DataVersions.PADDED_WORDS;
    if (section.get("block_states") != null) {
      CompoundBinaryTag states = section.getCompound("block_states");
      return Paletted.blocks(states.getList("palette"), states.getLongArray("data"), padded);
    }
    if (section.get("Palette") != null || section.get("BlockStates") != null) {
      return Paletted.blocks(
          section.getList("Palette"), section.getLongArray("BlockStates"), padded);
    }
    if (section.get("Blocks") != null) {
      throw new Unreadable("too_old", "it has the numbered blocks of before Minecraft 1.13");
    }
    return AIR;
  }

  /**
   * As in Minecraft, a section without sky light repeats the lowest plane of the next one above
   * that has some. Above the last there is daylight, unless there is no sky at all.
   */
  private static byte[] skyLight(NavigableMap<Integer, CompoundBinaryTag> tags, int y)
      throws Unreadable {
    byte[] sky = new byte[LIGHT_BYTES];
    for (Map.Entry<Integer, CompoundBinaryTag> above : tags.tailMap(y, true).entrySet()) {
      if (above.getValue().get("SkyLight") != null) {
        byte[] found = nibbles(above.getValue(), "SkyLight");
        if (above.getKey() == y) {
          return found;
        }
        for (int plane = 0; plane < LIGHT_BYTES; plane += LIGHT_BYTES / 16) {
          System.arraycopy(found, 0, sky, plane, LIGHT_BYTES / 16);
        }
        return sky;
      }
    }
    if (tags.values().stream().anyMatch(tag -> tag.get("SkyLight") != null)) {
      Arrays.fill(sky, (byte) 0xff);
    }
    return sky;
  }

  private static byte[] nibbles(CompoundBinaryTag section, String key) throws Unreadable {
    byte[] nibbles = section.get(key) == null ? new byte[LIGHT_BYTES] : section.getByteArray(key);
    if (nibbles.length != LIGHT_BYTES) {
      throw new Unreadable("a section's " + key + " has " + nibbles.length + " bytes, not 2048");
    }
    return nibbles;
  }

  private static byte[] light(byte[] sky, byte[] block) {
    byte[] light = new byte[ChunkPos.VOLUME];
    for (int i = 0; i < LIGHT_BYTES; i++) {
      light[2 * i] = (byte) ((sky[i] << 4) | (block[i] & 0x0f));
      light[2 * i + 1] = (byte) ((sky[i] & 0xf0) | ((block[i] >> 4) & 0x0f));
    }
    return light;
  }
}

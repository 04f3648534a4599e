package dev.worldstore.importer;

import dev.worldstore.ChunkPos;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import net.kyori.adventure.nbt.BinaryTag;
import net.kyori.adventure.nbt.BinaryTagTypes;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.kyori.adventure.nbt.ListBinaryTag;
import net.kyori.adventure.nbt.NumberBinaryTag;
import org.jspecify.annotations.Nullable;

/** One Minecraft chunk, a column of sections, in any layout from 1.13 on. */
final class AnvilChunk {
  private static final int FIRST_FLATTENED_VERSION = 1451;
  private static final int FIRST_PADDED_VERSION = 2529;
  private static final int MAX_POSITION = 32_000_000;
  private static final int LIGHT_BYTES = ChunkPos.VOLUME / 2;
  private static final int DEEP_BOTTOM = -4;
  private static final int DEEP_TOP = 19;
  private static final int CLASSIC_TOP = 15;
  private static final Set<String> FINISHED = Set.of("full", "fullchunk", "postprocessed");
  private static final Paletted AIR =
      new Paletted(List.of("minecraft:air"), new char[ChunkPos.VOLUME]);

  private final int dataVersion;
  private final CompoundBinaryTag level;

  /** Whether it is laid out as before 1.18: in a Level tag, and without its empty sections. */
  private final boolean classic;

  /** A cube of 16×16×16 blocks. */
  @SuppressWarnings("ArrayRecordComponent") // Never altered, and never compared.
  record Section(int y, Paletted blocks, @Nullable Paletted biomes, byte @Nullable [] light) {}

  AnvilChunk(CompoundBinaryTag root) throws Unreadable {
    dataVersion = root.getInt("DataVersion");
    classic = root.get("Level") instanceof CompoundBinaryTag;
    level = root.getCompound("Level", root);
    if (classic && dataVersion < FIRST_FLATTENED_VERSION) {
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
    return FINISHED.contains(status().replace("minecraft:", ""));
  }

  private String status() {
    return level.getString("Status", level.getString("status"));
  }

  /** Where it says that it is: {@code key} is xPos or zPos. */
  int position(String key) throws Unreadable {
    if (level.get(key) instanceof NumberBinaryTag number
        && Math.abs(number.doubleValue()) <= MAX_POSITION) {
      return number.intValue();
    }
    throw new Unreadable("its " + key + " is missing or out of range");
  }

  ListBinaryTag blockEntities() {
    return level.getList(classic ? "TileEntities" : "block_entities");
  }

  int entityCount() {
    return count("Entities", "entities");
  }

  int scheduledTickCount() {
    return count("TileTicks", "LiquidTicks", "block_ticks", "fluid_ticks");
  }

  private int count(String... lists) {
    return Arrays.stream(lists).mapToInt(key -> level.getList(key).size()).sum();
  }

  /** Every section of the world's height, from the bottom up; those that it omits are air. */
  List<Section> sections() throws Unreadable {
    NavigableMap<Integer, CompoundBinaryTag> tags = sectionTags();
    int bottom = classic ? 0 : level.getInt("yPos", Integer.MAX_VALUE);
    int top = classic ? CLASSIC_TOP : bottom == DEEP_BOTTOM ? DEEP_TOP : Integer.MIN_VALUE;
    for (Map.Entry<Integer, CompoundBinaryTag> entry : tags.entrySet()) {
      // Sections just outside the world hold light alone.
      Set<String> keys = entry.getValue().keySet();
      if (keys.contains("block_states") || keys.contains("Palette") || keys.contains("biomes")) {
        bottom = Math.min(bottom, entry.getKey());
        top = Math.max(top, entry.getKey());
      }
    }
    if (bottom < Byte.MIN_VALUE) {
      throw new Unreadable("its yPos is " + bottom);
    }
    boolean lit =
        tags.values().stream()
            .anyMatch(tag -> tag.get("SkyLight") != null || tag.get("BlockLight") != null);
    int[] legacyBiomes = level.getIntArray("Biomes");
    List<Section> sections = new ArrayList<>();
    for (int y = bottom; y <= top; y++) {
      CompoundBinaryTag tag = tags.getOrDefault(y, CompoundBinaryTag.empty());
      CompoundBinaryTag biomes = tag.getCompound("biomes");
      sections.add(
          new Section(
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
    boolean padded = dataVersion >= FIRST_PADDED_VERSION;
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

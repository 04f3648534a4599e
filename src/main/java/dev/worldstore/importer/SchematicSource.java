package dev.worldstore.importer;

import dev.worldstore.ChunkPos;
import dev.worldstore.Seed;
import dev.worldstore.World;
import dev.worldstore.WorldSpec;
import dev.worldstore.WorldStoreException;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.kyori.adventure.nbt.BinaryTag;
import net.kyori.adventure.nbt.ByteArrayBinaryTag;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.kyori.adventure.nbt.ListBinaryTag;
import net.kyori.adventure.nbt.StringBinaryTag;

/** A Sponge schematic of version 1 to 3, with its lowest corner at 0,0,0 and air around it. */
final class SchematicSource implements Source {
  /** Minecraft 1.13.2. Version 1 names none. */
  private static final int ASSUMED_DATA_VERSION = 1631;

  private static final int MAX_MEBIBYTES = 512;

  private final Path path;
  private final Tally tally;
  private final CompoundBinaryTag root;
  private final int width;
  private final int height;
  private final int length;

  SchematicSource(Path path, Tally tally) throws IOException {
    this.path = path;
    this.tally = tally;
    try {
      CompoundBinaryTag file = NbtIo.read(path, NbtIo.GZIP, MAX_MEBIBYTES);
      root = file.getCompound("Schematic", file);
    } catch (Unreadable e) {
      throw damaged(e);
    }
    if (root.get("Blocks") instanceof ByteArrayBinaryTag) {
      throw unsupported(
          "is an MCEdit schematic, with the numbered blocks of before Minecraft 1.13; load and save it with a newer WorldEdit");
    } else if (root.get("Width") == null) {
      throw unsupported("is NBT, but no Sponge schematic; for a world, name its folder");
    } else if (root.getInt("Version") > 3) {
      throw unsupported(
          "is a schematic of version " + root.getInt("Version") + "; 1 to 3 can be imported");
    }
    width = root.getInt("Width") & 0xffff;
    height = root.getInt("Height") & 0xffff;
    length = root.getInt("Length") & 0xffff;
  }

  @Override
  public String format() {
    return "schematic";
  }

  @Override
  public WorldSpec spec() {
    return Source.minecraft(Seed.of(0));
  }

  @Override
  public void copyTo(World world) throws IOException {
    tally.dimension(0, Dimensions.OVERWORLD);
    tally.note("A schematic has no seed, so the world's is 0.");
    int dataVersion = root.getInt("DataVersion", ASSUMED_DATA_VERSION);
    if (root.get("DataVersion") == null) {
      tally.note("The file names no Minecraft version, so 1.13 is assumed.");
    }
    ColumnWriter writer = new ColumnWriter(world, tally);
    try {
      copyBlocks(writer, dataVersion);
    } catch (Unreadable | EOFException e) {
      throw damaged(e);
    }
    List<CompoundBinaryTag> entities = root.getList("Entities").stream().map(this::placed).toList();
    writer.putEntities(0, Nbt.list(entities), dataVersion, path.toString());
    writer.finish(path);
  }

  private void copyBlocks(ColumnWriter writer, int dataVersion) throws IOException, Unreadable {
    // Version 3 nests what the others keep at the top.
    CompoundBinaryTag holder = root.getCompound("Blocks", root);
    Grid blocks =
        grid(
            "block",
            holder.getCompound("Palette"),
            holder.getByteArray("Data", root.getByteArray("BlockData")),
            height);
    CompoundBinaryTag cubic = root.getCompound("Biomes");
    Grid biomes =
        cubic.size() > 0
            ? grid("biome", cubic.getCompound("Palette"), cubic.getByteArray("Data"), height)
            : root.get("BiomeData") == null
                ? null
                : grid(
                    "biome", root.getCompound("BiomePalette"), root.getByteArray("BiomeData"), 1);
    Map<ChunkPos, List<CompoundBinaryTag>> blockEntities = blockEntities(holder);
    for (int x = 0; x < width; x += 16) {
      for (int z = 0; z < length; z += 16) {
        tally.progress((long) x * length + 16L * z, (width + 16L) * length);
        List<Column.Section> sections = new ArrayList<>();
        for (int y = 0; y < height; y += 16) {
          sections.add(
              new Column.Section(
                  y >> 4,
                  blocks.blocks(x, y, z),
                  biomes == null ? null : biomes.biomes(x, y, z),
                  null));
        }
        ChunkPos at = ChunkPos.of(x >> 4, 0, z >> 4);
        ListBinaryTag attached = Nbt.list(blockEntities.getOrDefault(at, List.of()));
        writer.put(new Column(at, 0, dataVersion, sections, attached, null), path.toString());
      }
    }
  }

  private Map<ChunkPos, List<CompoundBinaryTag>> blockEntities(CompoundBinaryTag holder) {
    Map<ChunkPos, List<CompoundBinaryTag>> byColumn = new HashMap<>();
    for (BinaryTag entry : holder.getList("BlockEntities", holder.getList("TileEntities"))) {
      CompoundBinaryTag tag = flat(entry);
      int[] at = tag.getIntArray("Pos");
      if (at.length == 3 && contains(at[0], at[1], at[2])) {
        byColumn
            .computeIfAbsent(ChunkPos.of(at[0] >> 4, 0, at[2] >> 4), unused -> new ArrayList<>())
            .add(tag.remove("Pos").putInt("x", at[0]).putInt("y", at[1]).putInt("z", at[2]));
      } else {
        tally.problem(
            "block_entities",
            path.toString(),
            new Unreadable("a block entity's Pos, " + Arrays.toString(at) + ", lies outside it"));
      }
    }
    return byColumn;
  }

  /** An entity's or a block entity's tags as Minecraft has them. */
  private static CompoundBinaryTag flat(BinaryTag entry) {
    if (!(entry instanceof CompoundBinaryTag tag)) {
      return CompoundBinaryTag.empty();
    }
    CompoundBinaryTag own = Nbt.without(tag, "Id", "ContentVersion");
    // Before version 3, Data is the entity's own tag, as of an item's block entity.
    boolean nested = own.get("Data") instanceof CompoundBinaryTag && own.size() <= 2;
    CompoundBinaryTag flat = nested ? own.getCompound("Data").put(own.remove("Data")) : own;
    return flat.putString("id", tag.getString("Id", flat.getString("id")));
  }

  /** An entity's own tags tell of the world that it was copied from. In version 2, Pos may too. */
  private CompoundBinaryTag placed(BinaryTag entry) {
    CompoundBinaryTag entity = flat(entry);
    ListBinaryTag at = entity.getList("Pos");
    if (at.size() != 3 || !(entry instanceof CompoundBinaryTag tag)) {
      return entity;
    }
    double x = at.getDouble(0);
    double y = at.getDouble(1);
    double z = at.getDouble(2);
    int[] offset = root.getIntArray("Offset");
    if (root.getInt("Version") < 3
        && offset.length == 3
        && contains(x - offset[0], y - offset[1], z - offset[2])) {
      return Moved.entity(entity, x - offset[0], y - offset[1], z - offset[2]);
    }
    return Moved.entity(entity.put("Pos", tag.getCompound("Data").getList("Pos", at)), x, y, z);
  }

  private boolean contains(double x, double y, double z) {
    return x >= 0 && x < width && y >= 0 && y < height && z >= 0 && z < length;
  }

  private Grid grid(String what, CompoundBinaryTag palette, byte[] data, int layers)
      throws IOException, Unreadable {
    long size = (long) width * layers * length;
    if (size > data.length) {
      throw new Unreadable("it has " + data.length + " bytes for " + size + " " + what + "s");
    }
    List<String> names = new ArrayList<>(List.of(Paletted.AIR));
    Map<Integer, Integer> places = new HashMap<>();
    for (String name : palette.keySet()) {
      places.put(palette.getInt(name, -1), names.size());
      names.add(Paletted.name(StringBinaryTag.stringBinaryTag(name)));
    }
    if (names.size() > Character.MAX_VALUE) {
      throw new Unreadable("its " + what + " palette has " + palette.size() + " entries");
    }
    char[] cells = new char[(int) size];
    InputStream in = new ByteArrayInputStream(data);
    for (int i = 0; i < cells.length; i++) {
      int number = VarInt.read(in);
      Integer place = places.get(number);
      if (place == null) {
        throw new Unreadable("its " + what + " palette lacks entry " + number);
      }
      cells[i] = (char) place.intValue();
    }
    return new Grid(new Paletted(names, cells), layers);
  }

  private WorldStoreException damaged(Exception why) {
    return new WorldStoreException.Damaged(
        tally.named(path + " cannot be read as a schematic: " + NbtIo.describe(why)), why);
  }

  private WorldStoreException unsupported(String why) {
    return new WorldStoreException.UnsupportedFormat(tally.named(path + " " + why));
  }

  /** The whole schematic's blocks or biomes, which it cuts into sections. Name 0 is air. */
  private final class Grid {
    private final Paletted all;
    private final int layers;

    Grid(Paletted all, int layers) {
      this.all = all;
      this.layers = layers;
    }

    Paletted blocks(int left, int bottom, int front) {
      return Paletted.of(
          ChunkPos.VOLUME,
          i -> {
            int x = left + (i & 15);
            int y = bottom + (i >> 8);
            int z = front + ((i >> 4) & 15);
            return contains(x, y, z) ? nearest(x, y, z) : 0;
          },
          all.names()::get);
    }

    Paletted biomes(int left, int bottom, int front) {
      return Paletted.of(
          Paletted.BIOME_CELLS,
          i -> nearest(left + 4 * (i & 3), bottom + 4 * (i >> 4), front + 4 * ((i >> 2) & 3)),
          all.names()::get);
    }

    private int nearest(int x, int y, int z) {
      int row = Math.min(y, layers - 1) * length + Math.min(z, length - 1);
      return all.indexes()[row * width + Math.min(x, width - 1)];
    }
  }
}

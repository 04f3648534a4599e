package dev.worldstore.importer;

import com.github.luben.zstd.ZstdInputStream;
import dev.worldstore.ChunkPos;
import dev.worldstore.Seed;
import dev.worldstore.World;
import dev.worldstore.WorldSpec;
import dev.worldstore.WorldStoreException;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.kyori.adventure.nbt.ListBinaryTag;
import net.kyori.adventure.nbt.StringBinaryTag;

/**
 * A Polar world, the single file of many Minestom servers, in versions 1 to 7. It is streamed, and
 * each chunk is given the tags of an Anvil one, whose rules for palettes and light it shares.
 */
final class PolarSource implements Source {
  static final String MAGIC = "Polr";

  // The first version of the format with each of these.
  private static final int SEPARATE_LIGHT = 2;
  private static final int CHUNK_USER_DATA = 3;
  private static final int NAMELESS_NBT = 4;
  private static final int WORLD_USER_DATA = 5;
  private static final int DATA_VERSION = 6;
  private static final int UNIFORM_LIGHT = 7;
  private static final int NEWEST = 7;

  /** Minecraft 1.20, of the time when Polar files named no version. */
  private static final int ASSUMED_DATA_VERSION = 3463;

  private static final int LIGHT_BYTES = ChunkPos.VOLUME / 2;
  private static final int MAX_CHUNKS = 1 << 22;
  private static final int MAX_CHUNK_POSITION = 2_000_000;
  private static final int MAX_TEXT_BYTES = 1 << 11;

  private final Path path;
  private final Tally tally;
  private int version;
  private int dataVersion = ASSUMED_DATA_VERSION;

  PolarSource(Path path, Tally tally) {
    this.path = path;
    this.tally = tally;
  }

  @Override
  public String format() {
    return "polar";
  }

  @Override
  public WorldSpec spec() {
    return Source.minecraft(Seed.of(0));
  }

  @Override
  public void copyTo(World world) throws IOException {
    tally.dimension(0, Dimensions.OVERWORLD);
    tally.note("A Polar world has no seed, so the world's is 0.");
    ColumnWriter writer = new ColumnWriter(world, tally);
    try (InputStream file = new BufferedInputStream(Files.newInputStream(path))) {
      try (DataInputStream in = new DataInputStream(body(new DataInputStream(file)))) {
        copyChunks(in, writer);
      } catch (IOException | Unreadable e) {
        // Nothing marks where a chunk starts, so none after the damage can be found.
        throw new WorldStoreException.Damaged(
            tally.named(path + " is a damaged Polar world: " + NbtIo.describe(e)), e);
      }
    }
    writer.finish(path);
  }

  private InputStream body(DataInputStream in) throws IOException, Unreadable {
    in.skipNBytes(MAGIC.length());
    version = in.readUnsignedShort();
    if (version < 1 || version > NEWEST) {
      throw new WorldStoreException.UnsupportedFormat(
          tally.named(
              path
                  + " is in version "
                  + version
                  + " of Polar; 1 to "
                  + NEWEST
                  + " can be imported"));
    }
    if (version >= DATA_VERSION) {
      dataVersion = VarInt.read(in);
    } else {
      tally.note("The file names no Minecraft version, so 1.20 is assumed.");
    }
    int compression = in.readUnsignedByte();
    VarInt.read(in); // The length of the body, which streaming does not need.
    return switch (compression) {
      case 0 -> in;
      case 1 -> new BufferedInputStream(new ZstdInputStream(in));
      default -> throw new Unreadable("its compression type " + compression + " is unknown");
    };
  }

  private void copyChunks(DataInputStream in, ColumnWriter writer) throws IOException, Unreadable {
    int bottom = in.readByte();
    int top = in.readByte();
    if (bottom > top) {
      throw new Unreadable("its sections go from " + bottom + " up to " + top);
    }
    if (version >= WORLD_USER_DATA) {
      skipUserData(in);
    }
    int chunks = length(in, MAX_CHUNKS, "chunks");
    for (int i = 0; i < chunks; i++) {
      tally.progress(i, chunks);
      int x = VarInt.read(in);
      int z = VarInt.read(in);
      if (Math.max(Math.abs((long) x), Math.abs((long) z)) > MAX_CHUNK_POSITION) {
        throw new Unreadable("it has a chunk at " + x + "," + z);
      }
      List<CompoundBinaryTag> sections = new ArrayList<>();
      for (int y = bottom; y <= top; y++) {
        sections.add(section(in).putByte("Y", (byte) y).build());
      }
      ListBinaryTag blockEntities = blockEntities(in, x, z);
      for (int maps = Integer.bitCount(in.readInt()); maps > 0; maps--) {
        words(in); // A height map.
      }
      if (version >= CHUNK_USER_DATA) {
        skipUserData(in);
      }
      CompoundBinaryTag chunk =
          CompoundBinaryTag.builder()
              .putInt("DataVersion", Math.max(dataVersion, DataVersions.PADDED_WORDS))
              .putString("Status", "full")
              .put("sections", Nbt.list(sections))
              .build();
      String where = path + ", chunk " + x + "," + z;
      try {
        List<Column.Section> read = new AnvilChunk(chunk).sections(tally);
        writer.put(
            new Column(ChunkPos.of(x, 0, z), 0, dataVersion, read, blockEntities, null), where);
      } catch (Unreadable e) {
        tally.problem(Tally.CHUNKS, where, e);
      }
    }
    if (in.read() >= 0) {
      throw new Unreadable("it goes on after its last chunk");
    }
  }

  private CompoundBinaryTag.Builder section(DataInputStream in) throws IOException, Unreadable {
    CompoundBinaryTag.Builder section = CompoundBinaryTag.builder();
    if (in.readBoolean()) {
      ListBinaryTag air = Nbt.list(List.of(StringBinaryTag.stringBinaryTag("air")));
      return section.put("block_states", CompoundBinaryTag.empty().put("palette", air));
    }
    section.put("block_states", paletted(in)).put("biomes", paletted(in));
    boolean both = version < SEPARATE_LIGHT && in.readBoolean();
    for (String key : List.of("BlockLight", "SkyLight")) {
      // 0 is missing, 1 dark, 2 bright and 3 given.
      int content =
          version >= UNIFORM_LIGHT
              ? in.readUnsignedByte()
              : both || (version >= SEPARATE_LIGHT && in.readBoolean()) ? 3 : 0;
      if (content > 3) {
        throw new Unreadable("a section's kind of light is " + content);
      } else if (content > 0) {
        byte[] light = new byte[LIGHT_BYTES];
        Arrays.fill(light, (byte) (content == 2 ? 0xff : 0));
        in.readFully(light, 0, content == 3 ? LIGHT_BYTES : 0);
        section.putByteArray(key, light);
      }
    }
    return section;
  }

  private static CompoundBinaryTag paletted(DataInputStream in) throws IOException, Unreadable {
    List<StringBinaryTag> names = new ArrayList<>();
    for (int left = length(in, ChunkPos.VOLUME, "names in a palette"); left > 0; left--) {
      names.add(StringBinaryTag.stringBinaryTag(text(in)));
    }
    CompoundBinaryTag tag = CompoundBinaryTag.empty().put("palette", Nbt.list(names));
    return names.size() > 1 ? tag.putLongArray("data", words(in)) : tag;
  }

  private ListBinaryTag blockEntities(DataInputStream in, int chunkX, int chunkZ)
      throws IOException, Unreadable {
    List<CompoundBinaryTag> all = new ArrayList<>();
    long bytes = 0;
    for (int left = length(in, 1 << 20, "block entities in a chunk"); left > 0; left--) {
      // From the lowest bit: 4 of x, 23 of y's magnitude, y's sign, and 4 of z.
      int index = in.readInt();
      int height = (index >> 4) & 0x7f_ffff;
      String id = in.readBoolean() ? text(in) : "";
      CompoundBinaryTag tag =
          version < CHUNK_USER_DATA || in.readBoolean()
              ? NbtIo.read(in, version < NAMELESS_NBT)
              : CompoundBinaryTag.empty();
      bytes += NbtIo.write(tag).length + id.length();
      if (bytes > NbtIo.MAX_BYTES) {
        throw NbtIo.tooLarge();
      }
      all.add(
          (id.isEmpty() ? tag : tag.putString("id", id))
              .putInt("x", chunkX * 16 + (index & 15))
              .putInt("y", (index & (1 << 27)) == 0 ? height : -height)
              .putInt("z", chunkZ * 16 + (index >>> 28)));
    }
    return Nbt.list(all);
  }

  private void skipUserData(DataInputStream in) throws IOException, Unreadable {
    int bytes = length(in, Integer.MAX_VALUE, "bytes of user data");
    in.skipNBytes(bytes);
    if (bytes > 0) {
      tally.notRead("the server's own user data");
    }
  }

  private static long[] words(DataInputStream in) throws IOException, Unreadable {
    long[] words = new long[length(in, ChunkPos.VOLUME, "words in an array")];
    for (int i = 0; i < words.length; i++) {
      words[i] = in.readLong();
    }
    return words;
  }

  private static String text(DataInputStream in) throws IOException, Unreadable {
    byte[] bytes = new byte[length(in, MAX_TEXT_BYTES, "bytes in a name")];
    in.readFully(bytes);
    return new String(bytes, StandardCharsets.UTF_8);
  }

  private static int length(DataInputStream in, int max, String what)
      throws IOException, Unreadable {
    int length = VarInt.read(in);
    if (length < 0 || length > max) {
      throw new Unreadable("it has " + length + " " + what + "; the limit is " + max);
    }
    return length;
  }
}

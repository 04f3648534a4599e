package dev.worldstore.importer;

import dev.worldstore.ChunkPos;
import dev.worldstore.Player;
import dev.worldstore.Position;
import dev.worldstore.RawRecord;
import dev.worldstore.RecordType;
import dev.worldstore.World;
import dev.worldstore.WorldInfo;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiFunction;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import org.jspecify.annotations.Nullable;

/** One export to a Minecraft world folder. It walks the world's chunks and records in pages. */
final class AnvilExport {
  private static final int CHUNKS_A_PAGE = 4096;

  /** Small, as a record may take 4 MiB. */
  private static final int RECORDS_A_PAGE = 16;

  /** The types that are written along with something else. */
  private static final Set<String> PARTS =
      Set.of(Column.REST.name(), LevelFile.TYPE.name(), NbtRecord.PLAYER_DATA.name());

  private final World world;
  private final Path root;
  private final Tally tally;
  private final Dimensions dimensions;
  private final boolean nested;
  private final ColumnExport columns;
  private final RecordType<?> players;
  private final long total;
  private long done;

  AnvilExport(World world, Path root, Tally tally) {
    this.world = world;
    this.root = root;
    this.tally = tally;
    dimensions = Dimensions.of(world);
    nested = world.get(LevelFile.NESTED).orElse(false);
    columns = new ColumnExport(world, new RegionFolders(root, dimensions, nested), tally);
    // The game's own type has its rules and its upgrade steps.
    players =
        world.recordTypes().stream()
            .filter(type -> type.name().equals(PlayerFile.TYPE.name()))
            .findAny()
            .orElse(PlayerFile.TYPE);
    WorldInfo info = world.info();
    total = info.storedChunks() + info.editedChunks() + info.records();
  }

  /** {@code name} is the world's if it has none of its own. */
  ExportReport write(String name) throws IOException {
    writeChunks(world::storedChunks);
    writeChunks(world::editedChunks);
    List<RawRecord> page = world.rawRecords(null, RECORDS_A_PAGE);
    while (!page.isEmpty()) {
      for (RawRecord record : page) {
        advance();
        writeRecord(record);
      }
      page = world.rawRecords(page.get(page.size() - 1).key(), RECORDS_A_PAGE);
    }
    writeLevel(name);
    tally.leftOut("operations", world.info().operations());
    tally.progress(total, total);
    ImportReport account = tally.report("anvil", world.spec().seed());
    return new ExportReport(
        world.revision(),
        account.imported(),
        account.leftOut(),
        account.notes(),
        account.problems());
  }

  private void writeChunks(BiFunction<@Nullable ChunkPos, Integer, List<ChunkPos>> pages)
      throws IOException {
    ChunkPos last = null;
    List<ChunkPos> page = pages.apply(null, CHUNKS_A_PAGE);
    while (!page.isEmpty()) {
      for (ChunkPos chunk : page) {
        advance();
        if (!fits(chunk)) {
          tally.problem("sections", columns.describe(chunk), outside(chunk));
        } else if (last == null || !fits(last) || !Column.id(last).equals(Column.id(chunk))) {
          columns.blocks(chunk);
        }
        last = chunk;
      }
      page = pages.apply(last, CHUNKS_A_PAGE);
    }
  }

  private void writeRecord(RawRecord record) throws IOException {
    String type = record.key().type();
    String where = record.key().toString();
    Position at = record.position();
    if (type.equals(NbtRecord.BLOCK_ENTITY.name()) && at != null && record.attachedTo() != null) {
      ChunkPos chunk = at.block().chunk();
      if (!fits(chunk)) {
        tally.problem("block_entities", where, outside(chunk));
      } else if (!columns.blocks(chunk)) {
        tally.problem(
            "block_entities", where, new Unreadable("unplaced", "its chunk has no blocks"));
      }
    } else if (type.equals(PlayerFile.TYPE.name())) {
      tally.attempt("players", where, () -> writePlayer(record.key().id()));
    } else if (type.equals(KeptFiles.TYPE.name())) {
      tally.attempt(
          "files",
          where,
          () -> tally.imported("other_files", KeptFiles.restore(record, root) ? 1 : 0));
    } else if (type.equals(NbtRecord.ENTITY.name()) && at != null) {
      // A column's read passes over an entity that does not load, so it is named here.
      tally.attempt("entities", where, () -> world.get(NbtRecord.ENTITY, record.key().id()));
      // Records come in order of type, so the block entities have brought in their chunks.
      columns.entities(at.block().chunk());
    } else if (!PARTS.contains(type)) {
      tally.leftOut(type + "_records", 1);
    }
  }

  private void writePlayer(String id) throws IOException, Unreadable {
    PlayerFile player = player(id);
    // Minecraft gives a name this UUID on a server in offline mode.
    String uuid =
        PlayerFile.ID.matcher(id).matches()
            ? id
            : UUID.nameUUIDFromBytes(("OfflinePlayer:" + id).getBytes(StandardCharsets.UTF_8))
                .toString();
    Path file = root.resolve(AnvilLayout.PLAYER_FOLDERS.get(nested ? 0 : 1)).resolve(uuid + ".dat");
    CompoundBinaryTag tag = player.write(dimensions);
    byte[] bytes = NbtIo.write(tag, NbtIo.GZIP);
    Files.write(SourceFiles.createParents(file), bytes);
    ItemTags.noteUnread(tag, player.rest().dataVersion(), tally);
    tally.imported("players", 1);
    if (player.stacksWithoutSlot() > 0) {
      tally.problem(
          "inventories",
          "player " + id,
          new Unreadable(
              "overflow_of",
              "Minecraft's inventory has no room for the last "
                  + player.stacksWithoutSlot()
                  + " of the stacks"));
    }
  }

  private PlayerFile player(String id) throws Unreadable {
    int version = ColumnExport.version(world, Column.NEWEST_VERSION);
    if (!(world.get(players, id).orElse(null) instanceof Player player)) {
      throw new Unreadable("it is no Player, but of a class of the game's own");
    }
    return new PlayerFile(
        player,
        world
            .get(NbtRecord.PLAYER_DATA, id)
            .orElseGet(() -> NbtRecord.of(CompoundBinaryTag.empty(), version)));
  }

  private void writeLevel(String name) throws IOException {
    CompoundBinaryTag file = LevelExport.of(world, name, dimensions);
    CompoundBinaryTag.Builder data = CompoundBinaryTag.builder().put(file.getCompound("Data"));
    // In single player, Minecraft prefers this copy of the owner to their own file.
    String owner = Nbt.uuid(file.getCompound("Data").getCompound("Player"));
    if (!owner.isEmpty()) {
      tally.attempt(
          "players",
          LevelFile.NAME,
          () -> {
            if (world.get(players, owner).isPresent()) {
              CompoundBinaryTag now = player(owner).write(dimensions);
              if (!Optional.of(now)
                  .equals(world.get(LevelFile.TYPE, LevelFile.OWNER).map(NbtRecord::toNbt))) {
                data.put("Player", now);
              }
            }
          });
    }
    Files.write(
        root.resolve(LevelFile.NAME), NbtIo.write(file.put("Data", data.build()), NbtIo.GZIP));
  }

  private void advance() {
    tally.progress(Math.min(done++, total), total);
  }

  private static boolean fits(ChunkPos chunk) {
    return chunk.y() == (byte) chunk.y();
  }

  private static Unreadable outside(ChunkPos chunk) {
    return new Unreadable(
        "unplaced",
        "Y "
            + 16L * chunk.y()
            + " is outside Minecraft's "
            + ColumnExport.MIN_Y
            + " to "
            + ColumnExport.MAX_Y);
  }
}

package dev.worldstore.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import dev.worldstore.Saves;
import dev.worldstore.World;
import dev.worldstore.testing.Worlds;
import dev.worldstore.testkit.Fixtures;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What schema/vN holds for a format version, and how each file is worked out. */
record Frozen(Path root, int version) {
  static final Path SCHEMA = Path.of("schema");

  private static final String BACKUP = "backup.db.zst";
  private static final List<String> BESIDE = List.of("world.mark", "world.notes");

  /** Only what every later format must still answer in the same way. */
  private static final List<String> QUERIES =
      List.of(
          "SELECT revision, chain_hash, content_hash FROM head",
          "SELECT key, value FROM world_info WHERE key IN ('seed', 'generator', 'generator_version', 'revision') ORDER BY 1",
          "SELECT dimension, chunk_x, chunk_y, chunk_z, x, y, z, block FROM block_edits ORDER BY 1, 5, 6, 7",
          "SELECT type, id, version, data FROM records ORDER BY 1, 2",
          "SELECT id, x, y, z, health FROM players ORDER BY 1",
          "SELECT player, slot, item, count FROM player_items ORDER BY 1, 2",
          "SELECT revision, time, actor, dimension, x, y, z, old_block, new_block FROM block_history ORDER BY 1, 4, 5, 6, 7");

  Path file(String name) {
    return root.resolve("v" + version).resolve(name);
  }

  String text(String name) throws IOException {
    return Files.readString(file(name));
  }

  /** Puts a copy of the golden world into slot {@code w}. */
  Saves copyTo(Path saves) throws IOException {
    Files.copy(file("world.db"), Files.createDirectories(saves.resolve("w")).resolve("world.db"));
    return Saves.in(saves);
  }

  /** Puts all of the golden world's slot but its database into slot {@code w}. */
  Saves copyAllButTheDatabaseTo(Path saves) throws IOException {
    Path backups = Files.createDirectories(saves.resolve("w/backups"));
    Files.copy(file(BACKUP), backups.resolve(BACKUP));
    for (String name : BESIDE) {
      Files.copy(file(name), saves.resolve("w").resolve(name));
    }
    return Saves.in(saves);
  }

  /** Writes the folder from today's code. */
  void freeze(Path scratch, boolean force) throws IOException {
    if (Files.exists(file("world.db")) && !force) {
      throw new IllegalStateException(
          "Format "
              + version
              + " is frozen. Add a migration, or force this if no release has that format");
    }
    Files.deleteIfExists(file("world.db"));
    Saves saves = Saves.in(scratch);
    GoldenWorld.play(saves, "golden");
    Fixtures.in(root, GoldenWorld.OPTIONS).freeze("v" + version, scratch.resolve("golden"));
    Path slot = scratch.resolve("golden");
    String backup = saves.care("golden").backups().get(0).name();
    Files.copy(slot.resolve("backups").resolve(backup), file(BACKUP), REPLACE_EXISTING);
    for (String name : BESIDE) {
      Files.copy(slot.resolve(name), file(name), REPLACE_EXISTING);
    }
    try (World world = saves.openReadOnly("golden")) {
      for (Map.Entry<String, String> each :
          Map.of(
                  "schema.sql",
                  schema(world),
                  "queries.txt",
                  answers(world),
                  "migration.sha256",
                  checksum())
              .entrySet()) {
        Files.writeString(file(each.getKey()), each.getValue());
      }
    }
  }

  /** Returns the schema, but for Flyway's own table, whose text differs between its releases. */
  static String schema(World world) {
    String sql =
        "SELECT sql || ';' FROM sqlite_schema WHERE sql IS NOT NULL"
            + " AND tbl_name <> 'worldstore_migrations' ORDER BY tbl_name, type DESC, name";
    return String.join("\n\n", Worlds.rows(world, sql)) + "\n";
  }

  static String answers(World world) {
    return QUERIES.stream()
        .map(sql -> "> " + sql + "\n" + String.join("\n", Worlds.rows(world, sql)) + "\n")
        .collect(Collectors.joining("\n"));
  }

  /** Returns what {@code sha256sum} prints for this version's migrations, of both backends. */
  String checksum() throws IOException {
    StringBuilder lines = new StringBuilder();
    for (String folder : List.of("migrations/", "migrations/postgresql/")) {
      for (String name :
          new File(folder).list((in, each) -> each.startsWith("V" + version + "__"))) {
        byte[] script = Files.readString(Path.of(folder, name)).getBytes(UTF_8);
        lines.append(sha256(script)).append("  ").append(folder).append(name).append('\n');
      }
    }
    return lines.toString();
  }

  private static String sha256(byte[] bytes) {
    try {
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e);
    }
  }
}

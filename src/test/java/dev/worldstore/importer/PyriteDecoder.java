package dev.worldstore.importer;

import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import dev.worldstore.fuzz.Decoder;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** A whole Pyrite save on its way into a world. */
public final class PyriteDecoder implements Decoder {
  private final Path file;
  private final World world;

  public PyriteDecoder(Path scratch) {
    file = scratch.resolve("pyrite.db");
    world = Worlds.open(scratch.resolve("from-pyrite"));
  }

  /** Returns the SQL of a sound save in the code's schema, and of one in the manual's. */
  static List<String> scripts() throws IOException {
    String blob =
        "x'" + HexFormat.of().formatHex(Region.compress(new byte[48 * 48 * 48], Region.ZLIB)) + "'";
    String code =
        """
        CREATE TABLE chunks (x, y, z, data, lightmap);
        INSERT INTO chunks VALUES (0, 0, 0, BLOB, NULL), (1, 0, 0, BLOB, BLOB);
        CREATE TABLE player_data (id, data);
        INSERT INTO player_data VALUES (1, '{"inventory": [7, 0], "counts": [3, 0], "hotbar_index": 1,
          "position": [1.5, 11.6, -3], "yaw": 1, "pitch": 0, "health": 9, "time_played": 68.25}');
        CREATE TABLE world_meta (id, world_name, seed, game_mode, creation_date, last_played);
        INSERT INTO world_meta VALUES (1, 'name', 6, 1, '2026-04-25T00:00:38', NULL);
        CREATE TABLE dropped_items (id, voxel_id, px, py, pz, vx, vy, vz);
        INSERT INTO dropped_items VALUES (4, 33, 1.5, 2, -3, 0.25, -1, 0)""";
    String manual =
        """
        CREATE TABLE chunks (x, y, z, voxel_data, lightmap_data, generated, timestamp);
        INSERT INTO chunks VALUES (0, 0, 0, BLOB, NULL, 0, 1), (1, 0, 0, BLOB, BLOB, 1, 1700000000);
        CREATE TABLE player_data (id, x, y, z, yaw, health, inventory, inventory_counts, hotbar_index, timestamp);
        INSERT INTO player_data VALUES (1, 128.5, 64, 2, 1.5, 20, '[1, 5]', '[64, 32]', 1, 1700000000);
        CREATE TABLE world_meta (key, value);
        INSERT INTO world_meta VALUES ('seed', 6), ('difficulty', '"HARD"'), ('created_time', 1700000000),
          ('spawn_x', 1), ('spawn_y', 64.5), ('spawn_z', -2)""";
    return List.of(code.replace("BLOB", blob), manual.replace("BLOB", blob));
  }

  /**
   * Replaces the save with the one that a script makes, in small pages so that few bytes are idle.
   */
  Path write(String script) throws IOException {
    Files.deleteIfExists(file);
    try (Connection connection = Worlds.connect(file);
        Statement statement = connection.createStatement()) {
      statement.executeUpdate("PRAGMA page_size = 512; PRAGMA synchronous = OFF; " + script);
    } catch (SQLException e) {
      throw new IOException(e);
    }
    return file;
  }

  /** Imports the save, and returns the report. */
  ImportReport read() throws IOException {
    Tally tally = new Tally(new Importer.Listener() {});
    try (Source source = Sources.open(file, tally)) {
      source.copyTo(world);
      return tally.report(source.format(), source.spec().seed());
    }
  }

  @Override
  public List<byte[]> seeds() throws IOException {
    List<byte[]> seeds = new ArrayList<>();
    for (String script : scripts()) {
      seeds.add(Files.readAllBytes(write(script)));
    }
    return seeds;
  }

  @Override
  public boolean accepts(byte[] input) throws IOException {
    Files.write(file, input);
    try {
      return read().problemCount() == 0;
    } catch (WorldStoreException.Damaged | WorldStoreException.UnsupportedFormat refused) {
      return false;
    }
  }

  @Override
  public void close() {
    world.close();
  }
}

package dev.worldstore.importer;

import dev.worldstore.Change;
import dev.worldstore.Player;
import dev.worldstore.RecordType;
import dev.worldstore.World;
import dev.worldstore.WorldSpec;
import dev.worldstore.WorldStoreException;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A save of the game Pyrite, as its code writes it or as its manual describes it. */
final class PyriteSource implements Source {
  private static final String CHUNKS = "chunks";
  private static final String PLAYERS = "player_data";
  private static final String META = "world_meta";
  private static final String ITEMS = "dropped_items";

  private final Path file;
  private final SqliteSnapshot database;
  private final Tally tally;
  private final Set<String> tables;
  private final PyriteMeta meta;
  private long chunksDone;
  private long chunksInAll;

  /** Makes a record from a row. */
  private interface Converter<T> {
    T convert(Map<String, Object> row) throws Unreadable;
  }

  private PyriteSource(Path file, SqliteSnapshot database, Tally tally) throws SQLException {
    this.file = file;
    this.database = database;
    this.tally = tally;
    this.tables = database.tables();
    this.meta = new PyriteMeta(file, tally);
    if (tables.contains("block_names") && tables.contains("head")) {
      throw new WorldStoreException.UnsupportedFormat(
          file + " is a world already; copy it instead");
    }
    if (!tables.contains(CHUNKS) || !PyriteChunks.fit(database.columns(CHUNKS))) {
      throw new WorldStoreException.UnsupportedFormat(
          file + " is an SQLite file, but no Pyrite save: it has no table chunks(x, y, z, data)");
    }
    if (tables.contains(META)) {
      database.forEachRow("SELECT * FROM " + META, meta::add);
    }
    tables.stream()
        .filter(table -> !List.of(CHUNKS, PLAYERS, META, ITEMS).contains(table))
        .forEach(table -> tally.notRead("table " + table));
  }

  static PyriteSource open(Path file, Tally tally) throws IOException {
    SqliteSnapshot database = new SqliteSnapshot(file);
    PyriteSource source = null;
    try {
      database.connect();
      source = new PyriteSource(file, database, tally);
      return source;
    } catch (SQLException e) {
      throw damaged(file, e);
    } finally {
      if (source == null) {
        database.close();
      }
    }
  }

  @Override
  public String format() {
    return "pyrite";
  }

  @Override
  public WorldSpec spec() {
    return WorldSpec.of(meta.seed(), "pyrite", 1);
  }

  @Override
  public void copyTo(World world) throws IOException {
    PyriteRecords records = new PyriteRecords(tally);
    try {
      copyChunks(world);
      copyRecords(world, PLAYERS, "players", Player.TYPE, records::player);
      copyRecords(world, ITEMS, ITEMS, PyriteRecords.DROPPED_ITEMS, records::droppedItem);
    } catch (SQLException e) {
      database.requireUnchanged();
      throw damaged(file, e);
    }
    database.requireUnchanged();
    Change change = world.change(ACTOR);
    meta.copyTo(change);
    change.commit();
  }

  @Override
  public void close() throws IOException {
    database.close();
  }

  private void copyChunks(World world) throws SQLException {
    database.forEachRow(
        "SELECT count(*) AS n FROM " + CHUNKS,
        row -> chunksInAll = row.get("n") instanceof Number n ? n.longValue() : 0);
    PyriteChunks chunks = new PyriteChunks(world, tally);
    database.forEachRow(
        "SELECT * FROM " + CHUNKS + " ORDER BY x, y, z",
        row -> {
          chunks.copy(row, file);
          tally.progress(++chunksDone, chunksInAll);
        });
    tally.refuseTotalLoss();
  }

  private <T> void copyRecords(
      World world, String table, String things, RecordType<T> type, Converter<T> converter)
      throws SQLException {
    if (!tables.contains(table)) {
      return;
    }
    database.forEachRow(
        "SELECT "
            + (database.columns(table).contains("id") ? "" : "rowid AS id, ")
            + "* FROM "
            + table,
        row -> {
          String id = String.valueOf(row.get("id"));
          try {
            put(world, type, id, converter, row);
            tally.imported(things, 1);
          } catch (Unreadable e) {
            tally.problem(things, file + ", " + table + " " + id, e);
          }
        });
  }

  private static <T> void put(
      World world, RecordType<T> type, String id, Converter<T> converter, Map<String, Object> row)
      throws Unreadable {
    try {
      world.change(ACTOR).put(type, id, converter.convert(row)).commit();
    } catch (WorldStoreException.Invalid | WorldStoreException.LimitExceeded e) {
      throw Unreadable.invalid(e);
    }
  }

  private static WorldStoreException damaged(Path file, SQLException e) {
    return new WorldStoreException.Damaged(file + " cannot be read: " + e.getMessage(), e);
  }
}

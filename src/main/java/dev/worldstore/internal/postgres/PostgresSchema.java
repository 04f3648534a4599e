package dev.worldstore.internal.postgres;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.jdbc.Flyways;
import dev.worldstore.internal.jdbc.Scripts;
import dev.worldstore.internal.jdbc.Session;
import dev.worldstore.internal.storage.Log;
import java.util.List;
import java.util.stream.Stream;
import org.flywaydb.core.api.FlywayException;

/** The store's tables in a database. Flyway is run only if they are missing or older. */
final class PostgresSchema {
  private static final Scripts SCRIPTS =
      new Scripts("worldstore-postgresql-migrations", List.of("V1__worlds.sql"));

  static final int VERSION = SCRIPTS.names().size();

  /** The tables whose rows belong to a world, the head first. */
  static final List<String> TABLES =
      Stream.concat(
              Stream.of(
                  "head",
                  "meta",
                  "block_names",
                  "edit_rows",
                  "chunk_rows",
                  "record_rows",
                  "record_keys",
                  "journal_cells"),
              Stream.of(Log.values()).map(Log::table))
          .toList();

  private final Database database;
  private volatile boolean current;

  PostgresSchema(Database database) {
    this.database = database;
  }

  /** Returns whether the database has today's tables, and refuses one that has newer ones. */
  boolean isCurrent() {
    if (!current) {
      int version = database.call(PostgresSchema::version);
      if (version > VERSION) {
        throw new WorldStoreException.UnsupportedFormat(
            database
                + " is in format "
                + version
                + ", and this release reads up to format "
                + VERSION
                + "; open it with a newer one");
      }
      current = version == VERSION;
    }
    return current;
  }

  private static int version(Session db) {
    boolean exists = db.number("SELECT count(to_regclass('worldstore.format'))") > 0;
    return exists ? (int) db.number("SELECT max(version) FROM worldstore.format") : 0;
  }

  /** Makes the tables if need be. Flyway's own lock keeps servers that start together apart. */
  synchronized void ensure() {
    if (isCurrent()) {
      return;
    }
    String encoding =
        database.call(db -> db.list("SHOW server_encoding", row -> row.getString(1)).get(0));
    if (!encoding.equals("UTF8")) {
      throw new WorldStoreException(
          database + " has the encoding " + encoding + "; players' text needs UTF8");
    }
    try {
      Flyways.over(database.source(), SCRIPTS).schemas("worldstore").load().migrate();
    } catch (FlywayException e) {
      if (String.valueOf(e.getMessage())
          .matches("(?s).*(Unsupported Database|No Flyway database plugin).*")) {
        throw missingDependency(e);
      }
      throw new WorldStoreException(
          "The tables could not be made in " + database + ": " + Flyways.reason(e), e);
    }
    if (!isCurrent()) {
      throw new WorldStoreException(
          "The migrations did not bring " + database + " to format " + VERSION);
    }
  }

  static WorldStoreException missingDependency(Throwable cause) {
    return new WorldStoreException(
        "PostgreSQL needs the optional dependencies org.postgresql:postgresql and org.flywaydb:flyway-database-postgresql"
            + "; a shaded jar must merge their service files",
        cause);
  }
}

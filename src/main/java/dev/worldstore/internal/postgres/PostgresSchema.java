package dev.worldstore.internal.postgres;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.jdbc.Flyways;
import dev.worldstore.internal.jdbc.Scripts;
import dev.worldstore.internal.jdbc.Session;
import java.sql.SQLException;
import java.util.List;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;

/**
 * The store's tables in a database. An older format is read as it is. Flyway makes or upgrades them
 * before the first write, and is not loaded otherwise.
 */
final class PostgresSchema {
  private static final Scripts SCRIPTS =
      new Scripts(
          "worldstore-postgresql-migrations", List.of("V1__worlds.sql", "V2__own_statements.sql"));

  static final int VERSION = SCRIPTS.names().size();

  /**
   * Confines a transaction to one world, given that and a writer's fence or null. It fails if the
   * world is gone, or the fence has moved. Some servers are set to round a float to 15 digits,
   * which would alter a record's position.
   */
  static final String ENTER =
      """
      SET LOCAL worldstore.known_format = %s; SELECT worldstore.enter(?, ?);
      SET LOCAL search_path = worldstore, pg_temp; SET LOCAL extra_float_digits = 3"""
          .formatted(VERSION);

  private final Database database;
  private volatile boolean current;

  PostgresSchema(Database database) {
    this.database = database;
  }

  /** Returns whether the database has the tables, and refuses one that has newer ones. */
  boolean exists() {
    return version() > 0;
  }

  /** Returns the format of the tables, or 0 if there are none. */
  int version() {
    int version = current ? VERSION : database.call(PostgresSchema::version);
    if (version > VERSION) {
      throw new WorldStoreException.UnsupportedFormat(
          "%s is in format %s, and this release reads up to format %s; open it with a newer one"
              .formatted(database, version, VERSION));
    }
    current = version == VERSION;
    return version;
  }

  static int version(Session db) {
    boolean exists = db.number("SELECT count(to_regclass('worldstore.format'))") > 0;
    return exists ? (int) db.number("SELECT max(version) FROM worldstore.format") : 0;
  }

  /**
   * Makes or upgrades the tables if need be. Flyway's lock keeps servers that start together apart.
   */
  synchronized void migrate() {
    int found = version();
    if (found == VERSION) {
      return;
    }
    String encoding =
        database.call(db -> db.list("SHOW server_encoding", row -> row.getString(1)).get(0));
    if (!encoding.equals("UTF8")) {
      throw new WorldStoreException(
          database + " has the encoding " + encoding + "; players' text needs UTF8");
    }
    try {
      Flyways.run(Flyways.over(database.source(), SCRIPTS).schemas("worldstore"), Flyway::migrate);
    } catch (FlywayException e) {
      throw failure(found == 0 ? "made" : "upgraded", e);
    }
    if (version() != VERSION) {
      throw new WorldStoreException(
          "The migrations did not bring " + database + " to format " + VERSION);
    }
  }

  private WorldStoreException failure(String done, FlywayException e) {
    if (String.valueOf(e.getMessage())
        .matches("(?s).*(Unsupported Database|No Flyway database plugin).*")) {
      return missingDependency(e);
    }
    String failed = "The tables in " + database + " could not be " + done + ": ";
    for (Throwable cause = e; cause != null; cause = cause.getCause()) {
      if (cause instanceof SQLException refusal
          && Database.OLDER_WRITER.equals(refusal.getSQLState())) {
        return new WorldStoreException.InUse(
            failed + Database.sentence(refusal) + ". Close all its worlds first");
      }
    }
    return new WorldStoreException(failed + Flyways.reason(e), e);
  }

  static WorldStoreException missingDependency(Throwable cause) {
    return new WorldStoreException(
        "PostgreSQL needs the optional dependencies org.postgresql:postgresql and org.flywaydb:flyway-database-postgresql"
            + "; a shaded jar must merge their service files",
        cause);
  }
}

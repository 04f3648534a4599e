package dev.worldstore.internal.sqlite;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.sql.Session;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;

/** Runs the Flyway scripts. That takes half a second, so it is done only when a format changes. */
public final class Migrations {
  // Private, and no package name: neither a host's Flyway nor the module system gets in the way.
  private static final String LOCATION = "classpath:worldstore-migrations";
  private static final String HISTORY_TABLE = "worldstore_migrations";

  private Migrations() {}

  /** Makes a file with the tables of today's format, and no rows in them. */
  public static void create(SqliteFile file) {
    Session session = file.open(SqliteFile.Access.CREATE);
    try {
      // The first two are ignored once the file is in WAL mode.
      SqliteFile.execute(session, "PRAGMA page_size = 4096", "PRAGMA auto_vacuum = INCREMENTAL");
      file.requireWal(session);
      migrate(file);
      if (Format.version(file, session) != Format.VERSION) {
        throw new WorldStoreException(
            "The migrations in " + LOCATION + " did not reach format " + Format.VERSION);
      }
    } finally {
      SqliteFile.close(session);
    }
  }

  private static void migrate(SqliteFile file) {
    try {
      Flyway.configure(Migrations.class.getClassLoader())
          .dataSource(new Connections(file, SqliteFile.Access.WRITE))
          .locations(LOCATION)
          .table(HISTORY_TABLE)
          .installedBy("worldstore")
          .failOnMissingLocations(true)
          .validateMigrationNaming(true)
          .placeholderReplacement(false)
          .ignoreMigrationPatterns(new String[0])
          .load()
          .migrate();
    } catch (FlywayException e) {
      throw new WorldStoreException(
          "The tables of " + file.path() + " could not be made: " + e.getMessage(), e);
    }
  }
}

package dev.worldstore.internal.sqlite;

import dev.worldstore.UpgradeProgress;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.jdbc.Flyways;
import dev.worldstore.internal.jdbc.Session;
import dev.worldstore.internal.storage.StorageReader;
import java.util.Map;
import org.flywaydb.core.api.FlywayException;

/** Runs the Flyway scripts. That takes half a second, so it is done only when a format changes. */
public final class Migrations {
  /** What no migration may alter. A full verification ties every other row to the head. */
  private record Identity(Head head, Map<String, String> meta, Map<Integer, String> blockNames) {
    static Identity of(StorageReader db) {
      return new Identity(db.head(), db.meta(), db.blockNames());
    }
  }

  private Migrations() {}

  /** Makes a file with the tables of today's format, and no rows in them. */
  public static void create(SqliteFile file) {
    Session session = file.open(SqliteFile.Access.CREATE);
    try {
      // The first two are ignored once the file is in WAL mode.
      session.execute("PRAGMA page_size = 4096", "PRAGMA auto_vacuum = INCREMENTAL");
      file.requireWal(session);
      migrate(file, Format.VERSION);
    } finally {
      SqliteFile.close(session);
    }
  }

  /** Brings a private copy of a world to today's format, and returns the format that it had. */
  public static int upgrade(SqliteFile copy, UpgradeProgress progress) {
    // Opening a writer refuses a stranger's triggers, before any script runs.
    SqliteFile.close(copy.openWriter());
    int from = SqliteStorage.formatOf(copy);
    Identity before = SqliteStorage.inspect(copy, Identity::of);
    for (int version = from; version < Format.VERSION; version++) {
      progress.report(UpgradeProgress.Stage.MIGRATE, version - from, Format.VERSION - from);
      migrate(copy, version + 1);
    }
    progress.report(UpgradeProgress.Stage.MIGRATE, Format.VERSION - from, Format.VERSION - from);
    if (!SqliteStorage.inspect(copy, Identity::of).equals(before)) {
      throw new WorldStoreException("Migrating altered the head, the metadata or the block names");
    }
    return from;
  }

  /** Takes an empty file, or one of the format before, to a format. */
  private static void migrate(SqliteFile file, int version) {
    String script = Format.SCRIPTS.names().get(version - 1);
    try {
      Flyways.run(
          Flyways.over(new Connections(file, SqliteFile.Access.WRITE), Format.SCRIPTS)
              .installedBy("worldstore")
              .baselineOnMigrate(true)
              .baselineVersion(Integer.toString(version - 1))
              .target(Integer.toString(version))
              .ignoreMigrationPatterns("*:pending"),
          flyway -> {
            if (version > 1) {
              // The header says which format a file is in, so a wrong note of Flyway's stops no
              // upgrade.
              flyway.repair();
            }
            flyway.migrate();
          });
    } catch (FlywayException e) {
      throw new WorldStoreException("Migration " + script + " failed: " + Flyways.reason(e), e);
    }
    if (SqliteStorage.formatOf(file) != version) {
      throw new WorldStoreException("Migration " + script + " did not reach format " + version);
    }
  }
}

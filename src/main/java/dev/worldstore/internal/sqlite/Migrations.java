package dev.worldstore.internal.sqlite;

import dev.worldstore.UpgradeProgress;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.model.Head;
import dev.worldstore.internal.sql.Session;
import dev.worldstore.internal.storage.StorageReader;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.net.URL;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.ResourceProvider;
import org.flywaydb.core.api.resource.LoadableResource;
import org.jspecify.annotations.Nullable;

/** Runs the Flyway scripts. That takes half a second, so it is done only when a format changes. */
public final class Migrations {
  private static final String HISTORY_TABLE = "worldstore_migrations";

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
      SqliteFile.execute(session, "PRAGMA page_size = 4096", "PRAGMA auto_vacuum = INCREMENTAL");
      file.requireWal(session);
      migrate(file, Format.VERSION);
    } finally {
      SqliteFile.close(session);
    }
  }

  /** Brings a private copy of a world to today's format, and returns the format that it had. */
  public static int upgrade(SqliteFile copy, UpgradeProgress progress) {
    // Refuses a stranger's triggers before any script runs.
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

  private static void migrate(SqliteFile file, int version) {
    String script = Scripts.NAMES.get(version - 1);
    try {
      Flyway.configure(withoutHostCallbacks())
          .dataSource(new Connections(file, SqliteFile.Access.WRITE))
          .resourceProvider(new OwnScripts())
          .javaMigrationClassProvider(List::of)
          // Left to itself, Flyway prints to the console of a game that has no SLF4J provider.
          .loggers("slf4j")
          .table(HISTORY_TABLE)
          .installedBy("worldstore")
          .target(Integer.toString(version))
          .validateMigrationNaming(true)
          .placeholderReplacement(false)
          .ignoreMigrationPatterns("*:pending")
          .load()
          .migrate();
    } catch (FlywayException e) {
      throw new WorldStoreException("Migration " + script + " failed: " + reason(e), e);
    }
    if (SqliteStorage.formatOf(file) != version) {
      throw new WorldStoreException("Migration " + script + " did not reach format " + version);
    }
  }

  /** Flyway's report runs over many lines, and the driver's sentence is the useful one. */
  private static String reason(Throwable failure) {
    Throwable root = failure;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    return String.valueOf(root.getMessage()).strip().replaceAll("\\s+", " ");
  }

  /** Whatever its settings, Flyway runs the callbacks that it finds in {@code db/callback}. */
  public static ClassLoader withoutHostCallbacks() {
    return new ClassLoader(Migrations.class.getClassLoader()) {
      @Override
      public Enumeration<URL> getResources(String name) throws IOException {
        return name.startsWith("db/") ? Collections.emptyEnumeration() : super.getResources(name);
      }
    };
  }

  private static final class OwnScripts implements ResourceProvider {
    @Override
    public @Nullable LoadableResource getResource(String name) {
      return Scripts.NAMES.contains(name) ? new Script(name) : null;
    }

    @Override
    public Collection<LoadableResource> getResources(String prefix, String[] suffixes) {
      return Scripts.NAMES.stream()
          .filter(
              name -> name.startsWith(prefix) && Arrays.stream(suffixes).anyMatch(name::endsWith))
          .<LoadableResource>map(Script::new)
          .toList();
    }
  }

  private static final class Script extends LoadableResource {
    private final String name;

    Script(String name) {
      this.name = name;
    }

    @Override
    public Reader read() {
      return new StringReader(Scripts.text(name));
    }

    @Override
    public String getAbsolutePath() {
      return Scripts.FOLDER + "/" + name;
    }

    @Override
    public String getAbsolutePathOnDisk() {
      return getAbsolutePath();
    }

    @Override
    public String getFilename() {
      return name;
    }

    @Override
    public String getRelativePath() {
      return name;
    }
  }
}

package dev.worldstore.internal.sqlite;

import static java.util.Objects.requireNonNull;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.jdbc.Session;
import dev.worldstore.internal.util.NativeLibraries;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConfig.Pragma;
import org.sqlite.SQLiteOpenMode;

/**
 * Connections to a world's file, each with every setting spelt out.
 *
 * <p>Nothing but SQLite may open a live database or its side files: closing any descriptor of a
 * file drops all of the process's locks on it.
 */
public record SqliteFile(Path path) {
  private static final int READER_BUSY_MILLIS = 10_000;
  private static final int WRITER_BUSY_MILLIS = 250;

  /** How a connection is used. */
  public enum Access {
    /** Makes the file. */
    CREATE,
    /** The one writer, which holds the slot's lock. */
    WRITE,
    /** The writer's idle second connection, which keeps the side files and their locks. */
    ANCHOR,
    /** A reader beside a writer, or of a log that a crash left. */
    READ,
    /** A reader of a closed world. Only one that could write removes the side files at its end. */
    READ_AND_TIDY,
    /**
     * A reader that may not write to the folder. It cannot make the side files, so it reads a
     * closed world without locks, and must watch for a game that starts.
     */
    READ_UNPRIVILEGED;

    boolean isReadOnly() {
      return this == ANCHOR || this == READ || this == READ_UNPRIVILEGED;
    }
  }

  public Path wal() {
    return path.resolveSibling(path.getFileName() + "-wal");
  }

  /** Returns the name of the hard link that a {@link LockKeeper} holds to a side file. */
  public static Path linkTo(Path sideFile) {
    return sideFile.resolveSibling(sideFile.getFileName() + ".link");
  }

  public long walBytes() {
    return wal().toFile().length();
  }

  public long bytes() {
    return path.toFile().length() + walBytes();
  }

  /** SQLite would take an empty file for a new database. */
  void requireContents() {
    if (path.toFile().length() == 0) {
      throw new WorldStoreException.Damaged(
          path + (Files.exists(path) ? " is empty" : " is missing"));
    }
  }

  /** Returns how to read a world, open or not, so that its folder is left as it is. */
  public Access inspection() {
    if (Files.isWritable(path) && Files.isWritable(requireNonNull(path.getParent()))) {
      return walBytes() > 0 ? Access.READ : Access.READ_AND_TIDY;
    }
    return Access.READ_UNPRIVILEGED;
  }

  /** Describes the file if a new connection would read it without locks, and is null otherwise. */
  public @Nullable String unlockedState(Access access) {
    return access == Access.READ_UNPRIVILEGED && !Files.exists(wal()) ? state() : null;
  }

  /** Returns whether a read without locks may have met pages of several revisions. */
  public boolean hasChangedSince(@Nullable String unlockedState) {
    return unlockedState != null && !unlockedState.equals(state());
  }

  private String state() {
    return path.toFile().length() + " " + path.toFile().lastModified();
  }

  public Session open(Access access) {
    return open(access, damage -> {});
  }

  Session open(Access access, Consumer<WorldStoreException.Damaged> damageFound) {
    try {
      return new Session(connect(access), this::error, SqliteDialect.INSTANCE, damageFound);
    } catch (SQLException e) {
      throw error(e);
    }
  }

  public WorldStoreException error(SQLException e) {
    return SqliteErrors.translate(path, e);
  }

  /** Returns the file's name as SQLite takes it. The ASCII form would compose its accents. */
  public String uri() {
    return path.toUri().toString();
  }

  Connection connect(Access access) throws SQLException {
    // A JVM's first settings take long too, so they come before any wait for the library.
    Properties settings = settings(access);
    NativeLibraries.loadFor(requireNonNull(path.getParent()));
    String uri = uri() + (unlockedState(access) != null ? "?immutable=1" : "");
    Connection connection = OpenFiles.connect(path, uri, settings);
    try (Statement statement = connection.createStatement()) {
      statement.execute("PRAGMA trusted_schema = OFF");
      statement.execute("PRAGMA cell_size_check = ON");
      // On macOS only this makes a sync reach the disk. A reader that closes last checkpoints too.
      statement.execute("PRAGMA fullfsync = ON");
      if (access != Access.CREATE && access != Access.WRITE) {
        statement.execute("PRAGMA query_only = ON");
      }
      if (access == Access.ANCHOR) {
        // The side files are first needed by a read.
        statement.execute("PRAGMA schema_version");
      } else if (access != Access.CREATE) {
        requireSafeToRead(connection);
      }
      return connection;
    } catch (SQLException | RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  private static Properties settings(Access access) {
    SQLiteConfig config = new SQLiteConfig();
    config.setOpenMode(SQLiteOpenMode.OPEN_URI);
    // The driver already takes a connection's monitor around each native call.
    config.setOpenMode(SQLiteOpenMode.NOMUTEX);
    config.setGetGeneratedKeys(false);
    config.setBusyTimeout(READER_BUSY_MILLIS);
    config.setPragma(Pragma.LIMIT_LENGTH, Integer.toString(Limits.ROW_BYTES + (1 << 20)));
    // The store has no triggers, so any that gets past the guard fails instead of running.
    config.setPragma(Pragma.LIMIT_TRIGGER_DEPTH, "0");
    if (access != Access.CREATE) {
      config.resetOpenMode(SQLiteOpenMode.CREATE);
    }
    if (access.isReadOnly()) {
      config.setReadOnly(true);
    }
    Properties settings = config.toProperties();
    if (access == Access.ANCHOR) {
      settings.setProperty(OpenFiles.ANCHOR, "");
    }
    return settings;
  }

  private void requireSafeToRead(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      if (!guard(connection)) {
        // A salvage overlooks a schema's bad entries, and would run the others.
        statement.execute("PRAGMA writable_schema = ON");
        guard(connection);
        statement.execute("PRAGMA writable_schema = RESET");
      }
    }
  }

  /** Returns false if the schema is damaged, which the connection's first statement reports. */
  private boolean guard(Connection connection) throws SQLException {
    try {
      new SchemaGuard(path, connection).requireSafeToRead();
      return true;
    } catch (SQLException e) {
      if (error(e) instanceof WorldStoreException.Damaged) {
        return false;
      }
      throw e;
    }
  }

  /** Refuses a file with a stranger's triggers or constraints, or with altered tables. */
  public void requireSafeToWrite(Session session) {
    session.call(() -> new SchemaGuard(path, session.connection())).requireSafeToWrite();
  }

  /** Opens the writing connection of a file that is known to be a world. */
  Session openWriter() {
    // SQLite would open such a file for reading, and fail only at the first save.
    if (Files.exists(path) && !Files.isWritable(path)) {
      throw new WorldStoreException(path + " is read-only, or access is denied");
    }
    Session session = open(Access.WRITE);
    try {
      requireSafeToWrite(session);
      requireWal(session);
      session.execute(
          "PRAGMA synchronous = FULL",
          "PRAGMA temp_store = MEMORY",
          "PRAGMA cache_size = -16384",
          "PRAGMA wal_autocheckpoint = " + SpaceWatch.autoCheckpointPages(session),
          "PRAGMA journal_size_limit = " + SpaceWatch.LARGE_WAL_BYTES,
          "PRAGMA busy_timeout = " + WRITER_BUSY_MILLIS);
      return session;
    } catch (RuntimeException e) {
      close(session);
      throw e;
    }
  }

  void requireWal(Session session) {
    String mode = session.first("PRAGMA journal_mode = WAL", row -> row.getString(1));
    if (!"wal".equals(mode)) {
      throw new WorldStoreException(
          "The file system of "
              + path
              + " does not support SQLite's write-ahead log; keep saves on a local disk");
    }
    // The log's shared memory is first needed by a read.
    session.execute("PRAGMA schema_version");
  }

  public static void close(Session session) {
    try {
      session.connection().close();
    } catch (SQLException e) {
      LoggerFactory.getLogger("dev.worldstore").warn("A connection could not be closed", e);
    }
  }
}

package dev.worldstore.importer;

import static java.util.Objects.requireNonNull;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.util.Folders;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteLimits;

/**
 * Reads another program's SQLite file and leaves no trace. Even a read-only connection would create
 * files beside one in WAL mode, so it is opened as immutable; but that would ignore a log, so a
 * file that has one is copied, with the log, to a temporary folder.
 */
final class SqliteSnapshot implements Closeable {
  private static final List<String> LOGS = List.of("-wal", "-journal");
  private static final int MAX_VALUE_BYTES = 16 << 20;

  private final Path file;
  private final List<Object> stamp;
  private @Nullable Path scratch;
  private @Nullable Connection connection;

  /** Receives one row, by lower-case column name. NULLs are absent. */
  interface RowReader {
    void read(Map<String, Object> row);
  }

  SqliteSnapshot(Path path) throws IOException {
    file = path.toRealPath();
    stamp = stamp();
  }

  void connect() throws IOException, SQLException {
    String uri = file.toUri().toString() + "?immutable=1";
    List<Path> logs = logs();
    if (!logs.isEmpty()) {
      scratch = Files.createTempDirectory("worldstore-import");
      uri = copy(file, scratch).toUri().toString();
      for (Path log : logs) {
        copy(log, scratch);
      }
    }
    SQLiteConfig config = new SQLiteConfig();
    config.setReadOnly(logs.isEmpty());
    connection = config.createConnection("jdbc:sqlite:" + uri);
    connection
        .unwrap(SQLiteConnection.class)
        .setLimit(SQLiteLimits.SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES);
    try (Statement statement = connection.createStatement()) {
      statement.execute("PRAGMA trusted_schema = OFF");
      statement.execute("PRAGMA cell_size_check = ON");
    }
  }

  /** The ordinary tables. Views and virtual tables could run anything, and are never read. */
  Set<String> tables() throws SQLException {
    return names(
        "SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table'"
            + " AND name NOT LIKE 'sqlite%'");
  }

  /** {@code table} is one of the importer's own constants, never text from the file. */
  Set<String> columns(String table) throws SQLException {
    return names("SELECT name FROM pragma_table_info('" + table + "')");
  }

  void forEachRow(String query, RowReader reader) throws SQLException {
    try (Statement statement = requireNonNull(connection).createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      ResultSetMetaData columns = rows.getMetaData();
      while (rows.next()) {
        Map<String, Object> row = new LinkedHashMap<>();
        for (int i = 1; i <= columns.getColumnCount(); i++) {
          Object value = rows.getObject(i);
          if (value != null) {
            row.put(columns.getColumnLabel(i).toLowerCase(Locale.ROOT), value);
          }
        }
        reader.read(row);
      }
    }
  }

  /** Without locks, a game that saved meanwhile could have shown us half of two states. */
  void requireUnchanged() throws IOException {
    if (!stamp().equals(stamp)) {
      throw new WorldStoreException.InUse(file + " changed during the import; quit the game first");
    }
  }

  @Override
  public void close() throws IOException {
    try {
      if (connection != null) {
        connection.close();
      }
    } catch (SQLException e) {
      throw new IOException("Cannot close " + file, e);
    } finally {
      if (scratch != null) {
        Folders.deleteTree(scratch);
      }
    }
  }

  private Set<String> names(String query) throws SQLException {
    Set<String> names = new TreeSet<>();
    forEachRow(query, row -> names.add(String.valueOf(row.get("name")).toLowerCase(Locale.ROOT)));
    return names;
  }

  private List<Path> logs() throws IOException {
    List<Path> logs = new ArrayList<>();
    for (String suffix : LOGS) {
      Path log = file.resolveSibling(SourceFiles.name(file) + suffix);
      if (Files.isRegularFile(log) && Files.size(log) > 0) {
        logs.add(log);
      }
    }
    return logs;
  }

  private List<Object> stamp() throws IOException {
    List<Object> marks = new ArrayList<>();
    for (Path part : Stream.concat(Stream.of(file), logs().stream()).toList()) {
      marks.add(Files.size(part));
      marks.add(Files.getLastModifiedTime(part));
    }
    return marks;
  }

  /** Copies through a stream, because a copy of the file itself would stay read-only. */
  private static Path copy(Path original, Path folder) throws IOException {
    Path copy = folder.resolve(SourceFiles.name(original));
    try (InputStream in = Files.newInputStream(original)) {
      Files.copy(in, copy);
    }
    return copy;
  }
}

package dev.worldstore.internal.sqlite;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteDataSource;

/** A file's connections, for HikariCP and Flyway. */
final class Connections extends SQLiteDataSource {
  private final SqliteFile file;
  private final SqliteFile.Access access;

  Connections(SqliteFile file, SqliteFile.Access access) {
    this.file = file;
    this.access = access;
  }

  @Override
  public SQLiteConnection getConnection(@Nullable String user, @Nullable String password)
      throws SQLException {
    return (SQLiteConnection) file.connect(access);
  }
}

package dev.worldstore.internal.sqlite;

import java.sql.Connection;
import java.sql.SQLException;
import org.sqlite.SQLiteDataSource;

/** A file's connections, for Flyway. */
final class Connections extends SQLiteDataSource {
  private final SqliteFile file;
  private final SqliteFile.Access access;

  Connections(SqliteFile file, SqliteFile.Access access) {
    this.file = file;
    this.access = access;
  }

  @Override
  public Connection getConnection() throws SQLException {
    return file.connect(access);
  }
}

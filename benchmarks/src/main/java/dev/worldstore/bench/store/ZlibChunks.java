package dev.worldstore.bench.store;

import dev.worldstore.Box;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/** Pyrite's way: a row for each chunk in SQLite, zlib at level 6, and a synced commit for each. */
public final class ZlibChunks implements ChunkStore {
  private final Deflater deflater = new Deflater(6);
  private final Inflater inflater = new Inflater();
  private final byte[] buffer = new byte[2 * VOLUME];
  private final Path file;
  private final Connection db;
  private final PreparedStatement insert;
  private final PreparedStatement select;

  public ZlibChunks(Path folder) throws SQLException {
    file = folder.resolve("chunks.db");
    db = DriverManager.getConnection("jdbc:sqlite:" + file + "?jdbc.get_generated_keys=false");
    execute("PRAGMA journal_mode = WAL");
    execute("PRAGMA synchronous = FULL");
    execute(
        "CREATE TABLE IF NOT EXISTS chunks (w, x, y, z, data, light, PRIMARY KEY (w, x, y, z))");
    insert = db.prepareStatement("INSERT OR REPLACE INTO chunks VALUES (?, ?, ?, ?, ?, ?)");
    select =
        db.prepareStatement("SELECT data, light FROM chunks WHERE (w, x, y, z) = (?, ?, ?, ?)");
  }

  /** Reads up to so many chunks of a Pyrite save into a dimension, and leaves the file as it is. */
  public static List<Chunk> readPyrite(Path save, int dimension, int limit)
      throws SQLException, DataFormatException {
    List<Chunk> chunks = new ArrayList<>();
    Inflater inflater = new Inflater();
    try (Connection db =
            DriverManager.getConnection("jdbc:sqlite:" + save.toUri() + "?immutable=1");
        Statement statement = db.createStatement();
        ResultSet rows = statement.executeQuery("SELECT * FROM chunks LIMIT " + limit)) {
      while (rows.next()) {
        int x = rows.getInt("x") * SIZE;
        int y = rows.getInt("y") * SIZE;
        int z = rows.getInt("z") * SIZE;
        // Older saves have no column for light.
        byte[] light = rows.getMetaData().getColumnCount() > 4 ? rows.getBytes("lightmap") : null;
        chunks.add(
            new Chunk(
                new Box(dimension, x, y, z, x + SIZE - 1, y + SIZE - 1, z + SIZE - 1),
                inflate(inflater, rows.getBytes("data"), new byte[VOLUME]),
                light == null ? null : inflate(inflater, light, new byte[VOLUME])));
      }
    } finally {
      inflater.end();
    }
    return chunks;
  }

  @Override
  public void save(Chunk chunk) throws SQLException {
    bind(insert, chunk.box());
    insert.setBytes(5, deflate(chunk.blocks()));
    insert.setBytes(6, chunk.light() == null ? null : deflate(chunk.light()));
    insert.executeUpdate();
  }

  /** Every save is a commit of its own, so nothing waits. */
  @Override
  public void flush() {}

  @Override
  public boolean load(Box box, byte[] blocks, byte[] light)
      throws SQLException, DataFormatException {
    bind(select, box);
    try (ResultSet row = select.executeQuery()) {
      inflate(inflater, row.getBytes(1), blocks);
      byte[] packedLight = row.getBytes(2);
      if (packedLight != null) {
        inflate(inflater, packedLight, light);
      }
      return packedLight != null;
    }
  }

  private static void bind(PreparedStatement statement, Box box) throws SQLException {
    statement.setInt(1, box.dimension());
    statement.setInt(2, box.minX() / SIZE);
    statement.setInt(3, box.minY() / SIZE);
    statement.setInt(4, box.minZ() / SIZE);
  }

  private byte[] deflate(byte[] raw) {
    deflater.reset();
    deflater.setInput(raw);
    deflater.finish();
    return Arrays.copyOf(buffer, deflater.deflate(buffer));
  }

  private static byte[] inflate(Inflater inflater, byte[] packed, byte[] into)
      throws DataFormatException {
    inflater.reset();
    inflater.setInput(packed);
    if (inflater.inflate(into) != VOLUME) {
      throw new DataFormatException("A chunk does not hold 48³ bytes");
    }
    return into;
  }

  @Override
  public void compact() throws SQLException {
    execute("VACUUM");
    execute("PRAGMA wal_checkpoint(TRUNCATE)");
  }

  @Override
  public long bytes() {
    return file.toFile().length() + Path.of(file + "-wal").toFile().length();
  }

  private void execute(String sql) throws SQLException {
    try (Statement statement = db.createStatement()) {
      statement.execute(sql);
    }
  }

  @Override
  public void close() throws SQLException {
    deflater.end();
    inflater.end();
    db.close();
  }
}

package dev.worldstore.internal.jdbc;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.ByteSink;
import dev.worldstore.internal.format.RecordBytes;
import dev.worldstore.internal.format.StoredRecord;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.zip.CRC32C;

/** A row's checksum: the CRC-32C of its key and its values, as a signed 32-bit number. */
public final class Checksums {
  private Checksums() {}

  /** Returns the checksum of the numbers, eight bytes each and highest first, then the data. */
  static int of(byte[] data, long... numbers) {
    ByteBuffer header = ByteBuffer.allocate(numbers.length * Long.BYTES);
    for (long number : numbers) {
      header.putLong(number);
    }
    CRC32C crc = new CRC32C();
    crc.update(header.array());
    crc.update(data);
    return (int) crc.getValue();
  }

  public static int of(StoredRecord record) {
    ByteSink bytes = new ByteSink(record.value().length + 128).fixed(record.digest());
    return RecordBytes.write(bytes, record).crc32c();
  }

  static void check(long stored, int computed, Supplier<String> what) {
    if (stored != computed) {
      throw new WorldStoreException.Damaged(
          what.get() + " fails its checksum: it is damaged, or was changed by hand");
    }
  }

  /** Returns a blob; the driver gives null for an empty one, and a damaged row may hold none. */
  static byte[] blob(ResultSet row, int column) throws SQLException {
    byte[] bytes = row.getBytes(column);
    return bytes == null ? new byte[0] : bytes;
  }

  static String text(ResultSet row, int column) throws SQLException {
    return Objects.requireNonNullElse(row.getString(column), "");
  }
}

package dev.worldstore.internal.folder.backup;

import static java.util.Objects.requireNonNull;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.Mark;
import dev.worldstore.internal.sqlite.Format;
import dev.worldstore.internal.storage.JournalRows;
import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.Segment;
import dev.worldstore.internal.util.Folders;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import java.util.zip.CheckedOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * An open segment file: the journal's rows that lead from one mark to another, exactly as the
 * database had them. A row may also hold changes before or after those.
 */
public final class SegmentFile implements JournalRows, AutoCloseable {
  /** The logs that a replay reads. A row's tag in the file is its log's place here, from 1. */
  static final List<Log> LOGS = List.of(Log.CHANGES, Log.EDITS, Log.REDO);

  private static final int MAGIC = 0x57534547;
  private static final int HEADER_BYTES = 56;
  private static final int ROW_HEADER_BYTES = 40;
  private static final int BUFFER_BYTES = 1 << 16;

  /** Where a row starts, after its tag. */
  record Place(SegmentFile file, long offset, long lastRevision) {
    Segment read() {
      return file.rowAt(offset);
    }
  }

  private final Path path;
  private final Map<Log, NavigableMap<Long, Place>> places = new EnumMap<>(Log.class);
  private final Mark from;
  private final Mark to;
  private final RandomAccessFile rows;

  /** Opens a segment and checks it, or throws {@link WorldStoreException.Damaged}. */
  public static SegmentFile open(SlotFolder folder, SegmentName name) {
    Path path = folder.segment(name);
    if (!Files.isRegularFile(path)) {
      throw damaged(path, "is missing");
    }
    try {
      return new SegmentFile(path, name);
    } catch (EOFException e) {
      throw damaged(path, "is cut short");
    } catch (IOException e) {
      throw Folders.failure("Segment " + name + " cannot be read", folder.segments(), e);
    }
  }

  /** Returns the mark that a file's bytes say it ends at, unchecked; null if they are too few. */
  public static @Nullable Mark endOf(byte[] bytes) {
    if (bytes.length < HEADER_BYTES) {
      return null;
    }
    ByteBuffer end = ByteBuffer.wrap(bytes).position(HEADER_BYTES - 3 * Long.BYTES);
    return new Mark(end.getLong(), end.getLong(), end.getLong());
  }

  private SegmentFile(Path path, SegmentName name) throws IOException {
    this.path = path;
    LOGS.forEach(log -> places.put(log, new TreeMap<>()));
    CRC32C crc = new CRC32C();
    try (FileInputStream file = new FileInputStream(path.toFile())) {
      DataInputStream in =
          new DataInputStream(
              new CheckedInputStream(new BufferedInputStream(file, BUFFER_BYTES), crc));
      int magic = in.readInt();
      int format = in.readInt();
      from = readMark(in);
      to = readMark(in);
      index(in);
      int sum = (int) crc.getValue();
      if (in.readInt() != sum || magic != MAGIC) {
        throw damaged(path, "fails its checksum");
      }
      if (format > Format.VERSION) {
        throw new WorldStoreException.UnsupportedFormat("A newer release wrote segment " + name);
      }
    }
    if (from.revision() != name.from() || to.revision() != name.to()) {
      throw damaged(path, "holds other revisions than its name says");
    }
    rows = new RandomAccessFile(path.toFile(), "r");
  }

  private void index(DataInputStream in) throws IOException {
    long offset = HEADER_BYTES;
    ByteBuffer header = ByteBuffer.allocate(ROW_HEADER_BYTES);
    for (int tag = in.readUnsignedByte(); tag != 0; tag = in.readUnsignedByte()) {
      in.readFully(header.array());
      int length = header.getInt(ROW_HEADER_BYTES - Integer.BYTES);
      if (tag > LOGS.size() || length < 0) {
        throw damaged(path, "has a bad row");
      }
      places(LOGS.get(tag - 1))
          .put(header.getLong(0), new Place(this, offset + 1, header.getLong(Long.BYTES)));
      in.skipNBytes(length);
      offset += 1L + ROW_HEADER_BYTES + length;
    }
  }

  /** Writes and syncs a file, with the rows that {@code source} hands over. */
  static void write(Path path, Mark from, Mark to, Consumer<BiConsumer<Log, Segment>> source)
      throws IOException {
    CRC32C crc = new CRC32C();
    try (FileOutputStream file = new FileOutputStream(path.toFile())) {
      DataOutputStream out =
          new DataOutputStream(
              new CheckedOutputStream(new BufferedOutputStream(file, BUFFER_BYTES), crc));
      out.writeInt(MAGIC);
      out.writeInt(Format.VERSION);
      for (Mark mark : List.of(from, to)) {
        out.writeLong(mark.revision());
        out.writeLong(mark.chainHash());
        out.writeLong(mark.contentHash());
      }
      source.accept((log, row) -> writeRow(out, log, row));
      out.writeByte(0);
      out.writeInt((int) crc.getValue());
      out.flush();
      file.getFD().sync();
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    }
  }

  private static void writeRow(DataOutputStream out, Log log, Segment row) {
    try {
      out.writeByte(LOGS.indexOf(log) + 1);
      out.writeLong(row.id());
      out.writeLong(row.lastRevision());
      out.writeLong(row.minTime());
      out.writeLong(row.maxTime());
      out.writeInt(row.items());
      out.writeInt(row.data().length);
      out.write(row.data());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Segment rowAt(long offset) {
    try {
      ByteBuffer header = ByteBuffer.allocate(ROW_HEADER_BYTES);
      rows.seek(offset);
      rows.readFully(header.array());
      byte[] data = new byte[header.getInt(ROW_HEADER_BYTES - Integer.BYTES)];
      rows.readFully(data);
      return new Segment(
          header.getLong(),
          header.getLong(),
          header.getLong(),
          header.getLong(),
          header.getInt(),
          data);
    } catch (IOException e) {
      throw Folders.failure("A segment cannot be read", path, e);
    }
  }

  private static Mark readMark(DataInput in) throws IOException {
    return new Mark(in.readLong(), in.readLong(), in.readLong());
  }

  private static WorldStoreException.Damaged damaged(Path path, String why) {
    return new WorldStoreException.Damaged("Segment " + path.getFileName() + " " + why);
  }

  public Mark from() {
    return from;
  }

  public Mark to() {
    return to;
  }

  NavigableMap<Long, Place> places(Log log) {
    return requireNonNull(places.get(log));
  }

  @Override
  public List<Segment> segments(Log log, long fromId, long toId, int limit) {
    return places(log).tailMap(fromId, true).entrySet().stream()
        .limit(limit)
        .filter(row -> row.getKey() <= toId)
        .map(row -> row.getValue().read())
        .toList();
  }

  @Override
  public @Nullable Segment segmentAtOrBefore(Log log, long id) {
    Map.Entry<Long, Place> row = places(log).floorEntry(id);
    return row == null ? null : row.getValue().read();
  }

  @Override
  public void close() {
    try {
      rows.close();
    } catch (IOException e) {
      throw Folders.failure("A segment cannot be closed", path, e);
    }
  }
}

package dev.worldstore.internal.folder.backup;

import static java.util.Objects.requireNonNull;

import com.github.luben.zstd.ZstdIOException;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import dev.worldstore.Care;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.ByteSink;
import dev.worldstore.internal.format.ByteSource;
import dev.worldstore.internal.format.Mark;
import dev.worldstore.internal.sqlite.Format;
import dev.worldstore.internal.sqlite.SqliteFile;
import dev.worldstore.internal.util.Folders;
import dev.worldstore.internal.util.NativeLibraries;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A backup: a database compressed with Zstandard and its checksum, behind a skippable frame that
 * describes it. So the stock {@code zstd -d} gives a {@code world.db}.
 */
public record BackupFile(Path path, long bytes, Header header, boolean isOnTimeline)
    implements Care.Backup {
  static final String SUFFIX = ".db.zst";

  private static final int SKIPPABLE_FRAME = 0x184D2A57;
  private static final int MAX_HEADER_BYTES = 1024;
  private static final Pattern NAME =
      Pattern.compile("(\\d{5,18})-(\\d{8}-\\d{6})-r(\\d{1,18})(-labelled)?\\.db\\.zst");
  private static final int LEVEL = 1;
  private static final int BUFFER_BYTES = 1 << 16;
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuuMMdd-HHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);

  /**
   * What a backup holds.
   *
   * @param sequence orders a folder's backups, whatever the clock did
   * @param costMillis how long copying and verifying took
   * @param label empty if it has none, and then left out
   */
  public record Header(
      long sequence,
      String worldId,
      int format,
      Mark mark,
      long millis,
      String reason,
      long databaseBytes,
      long costMillis,
      String label) {
    String fileName() {
      // An archive rotates its backups by their names, which must show the ones to keep.
      String end = (label.isEmpty() ? "" : "-labelled") + SUFFIX;
      return numbered(sequence, Instant.ofEpochMilli(millis)) + "-r" + mark.revision() + end;
    }

    private ByteSink encode() {
      ByteSink out = new ByteSink().unsigned(sequence).text(worldId).signed(format);
      out.fixed(mark.revision()).fixed(mark.chainHash()).fixed(mark.contentHash());
      out.signed(millis).text(reason).unsigned(databaseBytes).unsigned(costMillis);
      return label.isEmpty() ? out : out.text(label);
    }

    private static Header decode(ByteSource in) {
      return new Header(
          in.unsigned(),
          in.text(),
          in.signedInt(),
          new Mark(in.fixed(), in.fixed(), in.fixed()),
          in.signed(),
          in.text(),
          in.unsigned(),
          in.unsigned(),
          in.remaining() > 0 ? in.text() : "");
    }
  }

  /** Returns the start of a file's name, which sorts by number and shows the time in UTC. */
  public static String numbered(long number, Instant time) {
    return String.format(Locale.ROOT, "%05d-%s", number, TIME.format(time));
  }

  /** Describes a backup by its name alone, or returns null if that is no backup's name. */
  static @Nullable BackupFile named(String name, long bytes, boolean isOnTimeline) {
    Matcher parts = NAME.matcher(name);
    try {
      if (parts.matches()) {
        long sequence = Long.parseLong(parts.group(1));
        long millis = TIME.parse(parts.group(2), Instant::from).toEpochMilli();
        Mark mark = new Mark(Long.parseLong(parts.group(3)), 0, 0);
        String label = parts.group(4) == null ? "" : "labelled";
        Header header = new Header(sequence, "", 0, mark, millis, "archived", 0, 0, label);
        return new BackupFile(Path.of(name), bytes, header, isOnTimeline);
      }
      return null;
    } catch (DateTimeException e) {
      return null;
    }
  }

  /** Returns this backup as a file has it, or throws {@link WorldStoreException.Damaged}. */
  public BackupFile at(Path file) {
    try {
      return new BackupFile(file, Files.size(file), readHeader(file), isOnTimeline);
    } catch (IOException e) {
      throw Folders.failure("Backup " + name() + " cannot be read", file, e);
    }
  }

  /** Reads it to its checksum, or throws {@link WorldStoreException.Damaged}. */
  public void requireWhole() {
    try {
      unpack(OutputStream.nullOutputStream(), () -> false);
    } catch (IOException e) {
      throw Folders.failure("Backup " + name() + " cannot be read", path, e);
    }
  }

  static Header readHeader(Path file) throws IOException {
    try (InputStream in = new FileInputStream(file.toFile())) {
      ByteBuffer frame = ByteBuffer.wrap(in.readNBytes(8)).order(ByteOrder.LITTLE_ENDIAN);
      int length = frame.remaining() == 8 && frame.getInt() == SKIPPABLE_FRAME ? frame.getInt() : 0;
      byte[] header = in.readNBytes(length < 0 || length > MAX_HEADER_BYTES ? 0 : length);
      return Header.decode(Checksummed.open(header, "The header of backup " + file.getFileName()));
    }
  }

  /** Compresses a closed database into a new file, and syncs that. */
  static void pack(Path database, Header header, Path target, BooleanSupplier cancelled)
      throws IOException {
    NativeLibraries.loadZstd();
    byte[] checked = Checksummed.withChecksum(header.encode());
    ByteBuffer frame = ByteBuffer.allocate(8 + checked.length).order(ByteOrder.LITTLE_ENDIAN);
    try (InputStream in = new FileInputStream(database.toFile());
        OutputStream file = new FileOutputStream(target.toFile())) {
      file.write(frame.putInt(SKIPPABLE_FRAME).putInt(checked.length).put(checked).array());
      try (var out = new ZstdOutputStreamNoFinalizer(file, LEVEL)) {
        out.setChecksum(true);
        copy(in, out, Long.MAX_VALUE, cancelled);
      }
    }
    Folders.sync(target);
  }

  /** Writes the database out, or throws {@link WorldStoreException.Damaged}. */
  void unpack(OutputStream out, BooleanSupplier cancelled) throws IOException {
    NativeLibraries.loadZstd();
    try (InputStream file = new FileInputStream(path.toFile());
        InputStream in = new ZstdInputStreamNoFinalizer(file)) {
      if (copy(in, out, header.databaseBytes, cancelled) != header.databaseBytes) {
        throw new WorldStoreException.Damaged("Backup " + name() + " is not as long as it says");
      }
    } catch (ZstdIOException e) {
      throw new WorldStoreException.Damaged(
          "Backup " + name() + " is damaged: " + e.getMessage(), e);
    }
  }

  /** Writes the database to a new file, unsynced, or throws {@link WorldStoreException.Damaged}. */
  public void unpack(SqliteFile target) {
    Path folder = requireNonNull(target.path().getParent());
    Backups.requireRoom(folder, header.databaseBytes, "Unpacking backup " + name());
    try (OutputStream out = new FileOutputStream(target.path().toFile())) {
      unpack(out, () -> false);
    } catch (IOException e) {
      throw Folders.failure("Backup " + name() + " cannot be unpacked", folder, e);
    }
  }

  /** Copies until the input ends or has passed a limit, and returns how much was read. */
  private static long copy(InputStream in, OutputStream out, long limit, BooleanSupplier cancelled)
      throws IOException {
    byte[] buffer = new byte[BUFFER_BYTES];
    long copied = 0;
    for (int read = in.read(buffer); read >= 0 && copied <= limit; read = in.read(buffer)) {
      if (cancelled.getAsBoolean()) {
        throw new CancellationException();
      }
      out.write(buffer, 0, read);
      copied += read;
    }
    return copied;
  }

  public Mark mark() {
    return header.mark;
  }

  /** Returns whether today's journal can be replayed onto it. */
  public boolean isBase() {
    return isOnTimeline && header.format <= Format.VERSION;
  }

  @Override
  public String name() {
    return String.valueOf(path.getFileName());
  }

  @Override
  public Instant time() {
    return Instant.ofEpochMilli(header.millis);
  }

  @Override
  public long revision() {
    return header.mark.revision();
  }

  @Override
  public String reason() {
    return header.reason;
  }

  @Override
  public Optional<String> label() {
    return Optional.of(header.label).filter(label -> !label.isEmpty());
  }

  @Override
  public String toString() {
    return "backup " + name();
  }
}

package dev.worldstore.importer;

import dev.worldstore.World;
import dev.worldstore.WorldSpec;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.util.Folders;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** A source in a zip file. It is unpacked into the temporary folder, and deleted afterwards. */
record ZippedSource(Source inner, Path scratch) implements Source {
  private static final int MAX_ENTRIES = 1_000_000;
  private static final long ALWAYS_ALLOWED_BYTES = 256L << 20;
  private static final int MAX_RATIO = 200;

  static Source open(Path zip, Tally tally) throws IOException {
    Path scratch = Files.createTempDirectory("worldstore-import");
    tally.alias(scratch, zip);
    try {
      unpack(zip, scratch, tally);
      return new ZippedSource(Sources.openUnpacked(scratch, tally), scratch);
    } catch (IOException | RuntimeException e) {
      Folders.discard(scratch);
      throw e;
    }
  }

  private static void unpack(Path zip, Path scratch, Tally tally) throws IOException {
    // Names that are not marked as UTF-8 are in the format's own character set.
    try (ZipFile file = new ZipFile(zip.toFile(), Charset.forName("IBM437"))) {
      checkSize(file, zip, scratch);
      for (Iterator<? extends ZipEntry> each = file.stream().iterator(); each.hasNext(); ) {
        tally.progress(0, 1);
        ZipEntry entry = each.next();
        // Some of Windows' tools write backslashes, and macOS adds a shadow of every file.
        String name = entry.getName().replace('\\', '/');
        if (!name.endsWith("/") && !name.startsWith("__MACOSX/") && !name.contains("/._")) {
          unpack(file, entry, SourceFiles.inside(scratch, name));
        }
      }
    } catch (ZipException | EOFException | Unreadable e) {
      throw new WorldStoreException.Damaged(zip + " cannot be unpacked: " + e.getMessage(), e);
    }
  }

  private static void unpack(ZipFile file, ZipEntry entry, Path target)
      throws IOException, Unreadable {
    if (Files.exists(target)) {
      throw new Unreadable("it holds " + entry.getName() + " twice");
    }
    try (CheckedInputStream in = new CheckedInputStream(file.getInputStream(entry), new CRC32());
        OutputStream out = Files.newOutputStream(SourceFiles.createParents(target))) {
      // Never more than the declared size, which is what the limit has seen.
      for (long left = entry.getSize(); left > 0; left -= 1 << 16) {
        out.write(in.readNBytes((int) Math.min(left, 1 << 16)));
      }
      if (in.read() >= 0 || in.getChecksum().getValue() != entry.getCrc()) {
        throw new Unreadable(entry.getName() + " does not match its size or its checksum");
      }
    }
  }

  private static void checkSize(ZipFile file, Path zip, Path scratch) throws IOException {
    if (file.size() > MAX_ENTRIES) {
      throw new WorldStoreException.LimitExceeded(
          zip
              + " has "
              + file.size()
              + " entries; the limit is "
              + MAX_ENTRIES
              + ". Unpack it first");
    }
    long bytes = (long) file.stream().mapToDouble(entry -> Math.max(0, entry.getSize())).sum();
    long limit = Math.max(ALWAYS_ALLOWED_BYTES, MAX_RATIO * Files.size(zip));
    if (bytes > limit) {
      throw new WorldStoreException.LimitExceeded(
          zip
              + " would unpack to "
              + bytes
              + " bytes; the limit for its size is "
              + limit
              + ". Unpack it first");
    }
    if (bytes > Files.getFileStore(scratch).getUsableSpace()) {
      throw new WorldStoreException.LimitExceeded(
          zip
              + " would unpack to "
              + bytes
              + " bytes, which "
              + scratch.getParent()
              + " has no room for. Unpack it elsewhere first");
    }
  }

  @Override
  public String format() {
    return inner.format();
  }

  @Override
  public WorldSpec spec() {
    return inner.spec();
  }

  @Override
  public void copyTo(World world) throws IOException {
    inner.copyTo(world);
  }

  @Override
  public void close() throws IOException {
    try {
      inner.close();
    } finally {
      Folders.discard(scratch);
    }
  }
}

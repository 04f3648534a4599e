package dev.worldstore.importer;

import static java.util.Objects.requireNonNull;

import dev.worldstore.Saves;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.util.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.stream.Stream;

/**
 * Writes a world as a Minecraft Java Edition world folder.
 *
 * <p><b>Threads.</b> Any thread may call it, also while a game has the world open. It writes the
 * last durable revision, so flush first.
 *
 * <p><b>Blocking.</b> It blocks until the folder is durable. An interrupt ends it.
 *
 * <p><b>Failures.</b> If it throws, there is no new folder. The world is only ever read.
 */
public final class AnvilExporter {
  private static final String COPY = "copy";

  private AnvilExporter() {}

  /** Exports with no terrain and no listener. */
  public static ExportReport run(Saves saves, String slot, Path folder) throws IOException {
    return run(saves, slot, folder, WorldOptions.defaults(), new Importer.Listener() {});
  }

  /**
   * Exports into a folder that is absent or empty. The terrain of {@code options} fills in under
   * the edits; the listener hears of each chunk whose land is still missing.
   *
   * @throws IOException if the folder cannot be written, or the one around it is absent
   * @throws WorldStoreException.AlreadyExists if something else is in its place
   * @throws WorldStoreException.NotFound if there is no such world
   */
  public static ExportReport run(
      Saves saves, String slot, Path folder, WorldOptions options, Importer.Listener listener)
      throws IOException {
    Path target = Files.exists(folder) ? folder.toRealPath() : folder.toAbsolutePath();
    if (Files.exists(target, LinkOption.NOFOLLOW_LINKS)
        && !(Files.isDirectory(target) && SourceFiles.list(target).isEmpty())) {
      throw new WorldStoreException.AlreadyExists(folder + " exists; name a new or empty folder");
    }
    Path parent = requireNonNull(target.getParent());
    if (!Files.isDirectory(parent)) {
      throw new NoSuchFileException(parent.toString());
    }
    Path scratch = Files.createTempDirectory(parent, ".worldstore-export-");
    try {
      // A running game would change the world between one chunk and the next.
      Saves copies = Saves.in(scratch);
      saves.copy(slot, copies, COPY);
      Path built = Files.createDirectory(scratch.resolve("anvil"));
      ExportReport report;
      try (World world = copies.openReadOnly(COPY, options)) {
        report = new AnvilExport(world, built, new Tally(listener)).write(slot);
      }
      try (Stream<Path> files = Files.walk(built)) {
        for (Iterator<Path> each = files.iterator(); each.hasNext(); ) {
          Folders.sync(each.next());
        }
      }
      // The rename fails if anything has been put there meanwhile.
      if (Folders.WINDOWS && Files.isDirectory(target)) {
        Files.delete(target);
      }
      Folders.move(built, target);
      return report;
    } finally {
      Folders.discard(scratch);
    }
  }
}

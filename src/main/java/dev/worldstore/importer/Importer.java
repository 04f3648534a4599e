package dev.worldstore.importer;

import static java.util.Objects.requireNonNull;

import dev.worldstore.Saves;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldSpec;
import dev.worldstore.WorldStoreException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;

/**
 * Makes a new world from a JSON export, a Pyrite save, a Minecraft world (Anvil or Polar) or a
 * Sponge schematic.
 *
 * <p><b>Threads.</b> Any thread may call it.
 *
 * <p><b>Blocking.</b> It blocks until the new world is durable. An interrupt ends any import.
 *
 * <p><b>Failures.</b> If it throws, there is no new world. The source is only ever read.
 */
public final class Importer {
  private Importer() {}

  /** Imports with the default options and no listener. */
  public static ImportReport run(Path source, Saves saves, String slot) throws IOException {
    return run(source, saves, slot, WorldOptions.defaults(), new Listener() {});
  }

  /**
   * Detects the source's format and imports it into a free slot.
   *
   * @throws IOException if the source cannot be read
   * @throws WorldStoreException.UnsupportedFormat if it is in no known format
   * @throws WorldStoreException.Damaged if it is damaged as a whole, or has no chunk that can be
   *     imported
   * @throws WorldStoreException.LimitExceeded if it is a zip file that would unpack to too much
   * @throws WorldStoreException.Invalid if it is JSON with a mistake
   * @throws WorldStoreException.AlreadyExists if the slot is taken
   */
  public static ImportReport run(
      Path source, Saves saves, String slot, WorldOptions options, Listener listener)
      throws IOException {
    Tally tally = new Tally(listener);
    if (ExportedWorld.isOne(source)) {
      return ExportedWorld.run(source, saves, slot, options, tally);
    }
    try (Source opened = Sources.open(source, tally)) {
      WorldSpec spec = opened.spec();
      saves.build(slot, spec, options, world -> copy(opened, world));
      return tally.report(opened.format(), spec.seed());
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    }
  }

  private static void copy(Source source, World world) {
    try {
      source.copyTo(world);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Follows an import or an export, on its thread; implemented by the game. What it throws ends the
   * work.
   */
  public interface Listener {
    /** Says how far the work is, in units of no meaning but their ratio. */
    default void onProgress(long done, long total) {}

    /** Names, with its file and position, something that is left out as damaged or too old. */
    default void onProblem(String problem) {}
  }
}

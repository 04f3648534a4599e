package dev.worldstore.diff;

import com.fasterxml.jackson.core.JsonParser;
import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;

/**
 * Compares metadata, blocks, layers, records and operations, by name and after renames. Ids,
 * history, times and a world's identity do not count, nor does what an edit hides. In chunks that
 * have edits, the generated blocks count too if both sides have a terrain.
 *
 * <p><b>Threads.</b> Any thread may call it. Differences are handed over on that thread.
 *
 * <p><b>Blocking.</b> Every method blocks on the disk, and holds little memory however large the
 * worlds are. It reads a page at a time, so it sees one revision only of a world that stands still.
 *
 * <p><b>Failures.</b> A listing that is malformed throws {@link WorldStoreException.Invalid}, and
 * one that cannot be read or written the root {@link WorldStoreException}.
 */
public final class WorldDiff {
  private WorldDiff() {}

  /** Hands over each difference, in order, and returns their number. */
  public static long compare(World before, World after, Consumer<? super Difference> found) {
    return new Comparison(found).run(new WorldEntries(before), new WorldEntries(after));
  }

  /**
   * As {@link #compare(World, World, Consumer)}, from a listing that {@link #writeListing} wrote.
   */
  public static long compare(Path listing, World after, Consumer<? super Difference> found) {
    try (InputStream in = Files.newInputStream(listing);
        JsonParser parser = Listing.JSON.createParser(in)) {
      return new Comparison(found).run(new Listing(listing, parser), new WorldEntries(after));
    } catch (IOException e) {
      throw new WorldStoreException(listing + " cannot be read: " + e, e);
    }
  }

  /** Writes a world's contents as lines of text, replacing the file. */
  public static void writeListing(World world, Path listing) {
    try (Writer out = Files.newBufferedWriter(listing)) {
      Listing.write(new WorldEntries(world), out);
    } catch (IOException e) {
      throw new WorldStoreException(listing + " cannot be written: " + e, e);
    }
  }
}

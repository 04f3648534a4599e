package dev.worldstore.testkit;

import dev.worldstore.Saves;
import dev.worldstore.Seed;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldSpec;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * One slot in a temporary saves folder. Closing it closes the world and deletes the folder.
 *
 * <p><b>Threads.</b> One thread at a time uses it. Its world is like any other.
 *
 * <p><b>Blocking.</b> Any method may block on the disk.
 *
 * <p><b>Failures.</b> Methods that open, flush or close the world throw what {@link Saves} and
 * {@link World} do. Trouble with the folder is an {@link UncheckedIOException}.
 */
public final class TestWorld implements AutoCloseable {
  static final WorldSpec SPEC = WorldSpec.of(Seed.of(0), "test", 1);

  private static final String SLOT = "test";
  private static final int PAGE_BYTES = 4096;

  private final TempFolder root = TempFolder.create();
  private WorldSpec spec;
  private WorldOptions options;
  private @Nullable World world;
  private @Nullable WriteLock lock;

  /** What to do to a world's file. Its backups stay as they are. */
  public enum Damage {
    /** Zeroes every page but the first. */
    ZEROED,
    /** Cuts off its second half. */
    TRUNCATED,
    /** Leaves it with no bytes at all. */
    EMPTIED
  }

  /** Makes the folder. The world is created at its first use. */
  public TestWorld(WorldSpec spec, WorldOptions options) {
    this.spec = spec;
    this.options = options;
  }

  /** Returns the world, and opens or creates it first if need be. */
  public World world() {
    if (world == null) {
      world = saves().openOrCreate(SLOT, spec, options);
    }
    return world;
  }

  /** Returns the temporary saves folder. */
  public Saves saves() {
    return Saves.in(root.path());
  }

  /** Returns the slot's folder. */
  public Path folder() {
    return root.path().resolve(SLOT);
  }

  /** Closes the world and opens it again, as a restart of the game would. */
  public World reopen() {
    return reopen(spec, options);
  }

  /** Closes the world and opens it as another release of the game would. */
  public World reopen(WorldSpec spec, WorldOptions options) {
    closeWorld();
    this.spec = spec;
    this.options = options;
    return world();
  }

  /** Flushes, then has the next attempt to save fail. The store warns, and then tries again. */
  public void failNextSave() {
    World open = world();
    WriteLock held = lock();
    long failures = open.stats().failedBatches();
    held.releaseWhen(() -> open.stats().failedBatches() > failures);
  }

  /** Flushes, then has every attempt to save fail until {@link #allowSaves} or a closing. */
  public void failSaves() {
    lock();
  }

  /** Ends {@link #failSaves}. */
  public void allowSaves() {
    if (lock != null) {
      lock.release();
      lock = null;
    }
  }

  /** Closes the world and damages its file. The next {@link #world} finds it so. */
  public void damage(Damage damage) {
    if (!saves().exists(SLOT)) {
      world();
    }
    closeWorld();
    try (RandomAccessFile file = new RandomAccessFile(database().toFile(), "rw")) {
      long length = file.length();
      switch (damage) {
        case EMPTIED -> file.setLength(0);
        case TRUNCATED -> file.setLength(length / 2);
        case ZEROED -> {
          file.seek(PAGE_BYTES);
          for (long at = PAGE_BYTES; at < length; at += PAGE_BYTES) {
            file.write(new byte[PAGE_BYTES]);
          }
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Flushes, then freezes the world as the fixture of a release: see {@link Fixtures#freeze}. */
  public void freeze(Fixtures fixtures, String release) {
    world().flush();
    fixtures.freeze(release, folder());
  }

  private WriteLock lock() {
    allowSaves();
    world().flush();
    lock = new WriteLock(database());
    return lock;
  }

  private Path database() {
    return folder().resolve("world.db");
  }

  private void closeWorld() {
    allowSaves();
    World open = world;
    world = null;
    if (open != null) {
      open.close();
    }
  }

  @Override
  public void close() {
    try (root) {
      closeWorld();
    }
  }
}

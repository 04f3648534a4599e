package dev.worldstore;

import dev.worldstore.internal.world.Backend;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import javax.sql.DataSource;

/**
 * A folder or a database of worlds.
 *
 * <p><b>Threads.</b> Any thread may call it.
 *
 * <p><b>Blocking.</b> Every method blocks on the disk, unless it says otherwise.
 *
 * <p><b>Slots.</b> A slot is a name that every system takes for a folder, such as {@code My World}:
 * 1 to 255 bytes of UTF-8 without control characters or {@code < > : " / \ | ? *}, with no dot at
 * either end and no space at the end, that is not a Windows device. Names that differ only in
 * letter case or Unicode normalisation are one slot.
 *
 * <p><b>Failures.</b> A name that is no slot throws {@link WorldStoreException.Invalid}. Methods
 * that need a world throw {@link WorldStoreException.NotFound} if there is none, and those that
 * write throw {@link WorldStoreException.InUse} while it has another writer. A world that cannot be
 * opened throws {@link WorldStoreException.UnsupportedFormat} or {@link
 * WorldStoreException.Damaged}; one that the options refuse throws {@link
 * WorldStoreException.SpecMismatch} or {@link WorldStoreException.NeedsUpgrade}.
 */
public sealed interface Saves permits Backend {
  /**
   * Returns the worlds in a folder, which is made when the first one is created. It does not block.
   */
  static Saves in(Path folder) {
    return Implementation.inFolder(folder);
  }

  /**
   * Returns the worlds in a PostgreSQL database, whose tables are made when the first one is
   * created. A connection is borrowed for one transaction at a time, so a pool of three or more
   * serves many worlds; one of them is kept while a world is open for writing. It needs the
   * optional dependencies {@code org.postgresql:postgresql} and {@code
   * org.flywaydb:flyway-database-postgresql}.
   */
  static Saves inDatabase(DataSource postgres) {
    return Implementation.inDatabase(postgres);
  }

  /**
   * As {@link #inDatabase(DataSource)}, over connection pools that all users of the URL share. It
   * connects at once. The password comes from {@code PGPASSWORD} or {@code .pgpass}.
   *
   * @throws WorldStoreException.Invalid if the URL is not PostgreSQL's, or holds a password
   */
  static Saves inDatabase(String jdbcUrl) {
    return Implementation.inDatabase(jdbcUrl);
  }

  /** Creates a world with the default options. */
  default World create(String slot, WorldSpec spec) {
    return create(slot, spec, WorldOptions.defaults());
  }

  /**
   * Creates a world, all at once or not at all, and opens it. If the opening is refused, the slot
   * is free again.
   *
   * @throws WorldStoreException.AlreadyExists if the slot is taken
   * @throws WorldStoreException.Invalid if a text of the spec is past its limit
   */
  World create(String slot, WorldSpec spec, WorldOptions options);

  /**
   * Creates a world with contents, such as an import. {@code contents} commits any number of
   * changes, which leave no history. The slot appears only once all are durable; if it throws,
   * nothing is left.
   *
   * @throws WorldStoreException.AlreadyExists if the slot is taken
   */
  void build(String slot, WorldSpec spec, WorldOptions options, Consumer<? super World> contents);

  /** Creates a world from a JSON file with the default options. */
  default WorldInfo importJson(String slot, Path file) throws IOException {
    try (InputStream json = Files.newInputStream(file)) {
      return importJson(slot, json, WorldOptions.defaults());
    }
  }

  /**
   * Creates a world from what {@link World#exportJson(Path)} wrote, in little memory. The slot
   * appears only once all of it has proved valid and is durable. The stream is left open.
   *
   * @return what the new world holds
   * @throws WorldStoreException.Invalid with the line and the path of the first mistake
   * @throws Operations.Rejected if the options register operations, and one in the file is bad
   * @throws WorldStoreException.AlreadyExists if the slot is taken
   */
  WorldInfo importJson(String slot, InputStream json, WorldOptions options) throws IOException;

  /** Opens a world with the default options, whatever its spec. */
  default World open(String slot) {
    return open(slot, WorldOptions.defaults());
  }

  /**
   * Opens a world for writing, whatever its seed. Like every opening for writing, it verifies a
   * small world first, and {@linkplain WorldOptions#withAutoRepair repairs} a damaged one.
   */
  World open(String slot, WorldOptions options);

  /** Opens a world with the default options, if it was made with this spec. */
  default World open(String slot, WorldSpec spec) {
    return open(slot, spec, WorldOptions.defaults());
  }

  /**
   * Opens a world for writing.
   *
   * @throws WorldStoreException.SpecMismatch if it was made with another spec
   */
  World open(String slot, WorldSpec spec, WorldOptions options);

  /** Opens or creates a world with the default options. */
  default World openOrCreate(String slot, WorldSpec spec) {
    return openOrCreate(slot, spec, WorldOptions.defaults());
  }

  /**
   * Opens a world, and creates it first if the slot is free.
   *
   * @throws WorldStoreException.SpecMismatch if it was made with another spec
   */
  default World openOrCreate(String slot, WorldSpec spec, WorldOptions options) {
    if (!exists(slot)) {
      try {
        return create(slot, spec, options);
      } catch (WorldStoreException.AlreadyExists createdMeanwhile) {
        return open(slot, spec, options);
      }
    }
    return open(slot, spec, options);
  }

  /** Opens a world for reading with the default options. */
  default World openReadOnly(String slot) {
    return openReadOnly(slot, WorldOptions.defaults());
  }

  /**
   * Opens a world for reading, also while a game has it open, and changes nothing. It follows that
   * game: each call sees the last durable revision, so any call may block on the disk.
   */
  World openReadOnly(String slot, WorldOptions options);

  /** Returns whether the slot is taken, even if by a damaged world. */
  boolean exists(String slot);

  /**
   * Turns any name that a player typed into a slot that is free now. It keeps up to 60 characters,
   * leaves out what a slot cannot hold, and adds a number if need be: {@code My Save (2)}.
   */
  String freeSlot(String typed);

  /**
   * Returns every slot, in order of id, without opening any for writing. A world that cannot be
   * read is listed as such.
   */
  List<Slot> list();

  /**
   * Moves a closed world to another slot.
   *
   * @throws WorldStoreException.AlreadyExists if that slot is taken
   */
  void rename(String slot, String newSlot);

  /**
   * Copies a world's last durable revision, with its history, also while it is open. The copy has
   * an id of its own, and no backups.
   *
   * @throws WorldStoreException.AlreadyExists if the new slot is taken
   */
  void copy(String slot, String newSlot);

  /** As {@link #copy(String, String)}, into other saves: a folder or a database. */
  void copy(String slot, Saves target, String newSlot);

  /**
   * Flushes an open world, of these saves or any others, and copies it to a new slot with every
   * change committed so far. The game may go on committing. The copy is as {@link #copy(String,
   * String)} makes it, and {@code world} stays in its own slot.
   *
   * @throws WorldStoreException.AlreadyExists if the slot is taken
   */
  void saveAs(World world, String slot);

  /**
   * As {@link #saveAs}, but a world that has the slot is deleted with its backups. Whatever fails
   * or crashes, the slot holds either that world or the whole copy.
   *
   * @throws WorldStoreException.InUse if that world is open for writing
   */
  void saveOver(World world, String slot);

  /** Deletes a closed world with its backups, all at once or not at all. */
  void delete(String slot);

  /** Returns what verifies, backs up, restores and repairs a world. It does not block. */
  SlotCare care(String slot);
}

package dev.worldstore;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * An open world. Reads see every committed change, saved or not. Close it when the game is done
 * with it. If the JVM ends in order first, what is committed is still saved, but the autosaves run
 * only with {@link Autosave#closeOnShutdown}.
 *
 * <p><b>Threads.</b> Any thread may call any method.
 *
 * <p><b>Blocking.</b> Methods marked <i>reads</i> may block on the disk; {@link #readAsync} is
 * their form that returns a future. Those that <i>flush</i> or <i>block</i> say so, and the others
 * never wait. In a world that is open for reading only, whatever asks for the present state reads,
 * such as {@link #revision} or a property.
 *
 * <p><b>Failures.</b> A limit outside 1 to 1,000,000 throws {@link WorldStoreException.Invalid}.
 * Once the world is closed, what needs the disk or the queue throws {@link IllegalStateException}.
 */
public interface World extends AutoCloseable {
  /** Stands for no block at all, which is not air. */
  int NO_BLOCK = -1;

  /** Returns the world's slot. */
  String slot();

  /**
   * Commits the picture that a menu shows for the world, in any format; an empty array removes it.
   * It is saved as a record of the type {@code worldstore:thumbnail}, and <i>blocks</i> only as
   * {@link Change#commit} does.
   *
   * @throws WorldStoreException.Invalid if it is larger than 1 MiB
   */
  void setThumbnail(byte[] image);

  /** <i>Reads</i> the picture that a menu shows for the world. */
  Optional<byte[]> thumbnail();

  /** Returns what regenerates its terrain. */
  WorldSpec spec();

  /**
   * <i>Reads</i> its metadata as committed, with the counts and hash of the durable revision. In
   * PostgreSQL this adds up the size of every row.
   */
  WorldInfo info();

  /** Returns the revision of the last committed change; 0 for a new world. */
  long revision();

  /**
   * Returns this run's id for a block name, and gives a new name the next free one. Blocks are
   * saved by name, so ids may differ between runs.
   *
   * @throws WorldStoreException.Invalid if the name is not 1 to 512 characters
   * @throws WorldStoreException.LimitExceeded past 65,535 names
   */
  int blockId(String name);

  /**
   * Returns a block id's name.
   *
   * @throws WorldStoreException.Invalid if no name has this id, as for {@link #NO_BLOCK}
   */
  String blockName(int block);

  /** Returns the saved block names that the game's list lacks. They have ids, and are kept. */
  Set<String> unknownBlocks();

  /**
   * Starts a change by an actor, timed when it is committed.
   *
   * @throws WorldStoreException.Invalid if the actor has more than 255 characters
   */
  Change change(String actor);

  /**
   * Starts a change with a time of its own, such as one from a log.
   *
   * @throws WorldStoreException.Invalid if the actor is too long, or the year is not 0 to 9999
   */
  Change change(String actor, Instant time);

  /**
   * Commits changes by several actors, such as one tick's, so that a crash keeps all or none. Each
   * gets its own revision, in order, so a replica or a restore may still stand between two. Like
   * {@link Change#tryCommit} it never waits.
   *
   * @return the last revision, or empty if the queue is full; the changes then stay usable
   * @throws WorldStoreException.Invalid if one has read anything, comes twice, or is another
   *     world's
   * @throws WorldStoreException.LimitExceeded if together they have more bytes than one may have
   * @throws WorldStoreException.ReadOnly if the world takes no commits
   */
  OptionalLong tryCommitTogether(List<Change> changes);

  /**
   * Returns a new positive number for a record's id. One that was saved never comes again.
   *
   * @throws WorldStoreException.ReadOnly if the world is open for reading only
   */
  long newId();

  /** <i>Reads</i> a block in dimension 0. */
  default int getBlock(int x, int y, int z) {
    return getBlock(0, x, y, z);
  }

  /** <i>Reads</i> a block: its edit, else its stored chunk's, else the terrain's, else none. */
  int getBlock(int dimension, int x, int y, int z);

  /** <i>Reads</i> the block at a position, in that position's dimension. */
  default int getBlock(BlockPos at) {
    return getBlock(at.dimension(), at.x(), at.y(), at.z());
  }

  /**
   * <i>Reads</i> the blocks of a chunk, column or box.
   *
   * @throws WorldStoreException.LimitExceeded if it touches more than 8,192 chunks
   */
  Blocks readBlocks(Box box);

  /** As {@link #readBlocks}, and <i>reads</i> the records in the box at the same revision. */
  Area readArea(Box box);

  /**
   * <i>Reads</i> up to {@code limit} chunks that have edits, in order, after one or from the first.
   */
  List<ChunkPos> editedChunks(@Nullable ChunkPos after, int limit);

  /** As {@link #editedChunks}, for the chunks with stored blocks or layers. */
  List<ChunkPos> storedChunks(@Nullable ChunkPos after, int limit);

  /** <i>Reads</i> a record, as {@link Repository#get} does. */
  default <T> Optional<T> get(RecordType<T> type, String id) {
    return repository(type).get(id);
  }

  /**
   * Returns an item of metadata.
   *
   * @throws WorldStoreException.Invalid if it holds a value of another type
   */
  <T> Optional<T> get(Property<T> property);

  /**
   * Returns the records of a type. The first use of a type, here or in a change, registers it. If
   * it has indexes, that <i>reads</i>, and <i>blocks</i> to build any that are new; {@link
   * WorldOptions#withRecordTypes} has it done at open instead.
   *
   * @throws WorldStoreException.Invalid if a different type is registered under its name
   * @throws WorldStoreException.AlreadyExists if a new unique index finds two records with one key
   */
  <T> Repository<T> repository(RecordType<T> type);

  /** Returns the record types that are registered so far. */
  List<RecordType<?>> recordTypes();

  /**
   * Commits every older record of a type at today's version, and returns their number. It
   * <i>blocks</i>, but the game may go on meanwhile.
   *
   * @throws WorldStoreException.Invalid after upgrading the others, if a record is newer or a step
   *     is missing or fails; such records stay as they are
   * @throws WorldStoreException.ReadOnly if there are any, and the world takes no commits
   */
  long upgradeRecords(RecordType<?> type);

  /**
   * Renames a record type: moves every record of the type named {@code from} to another, and
   * returns their number. Each keeps its id, block, version, stored value and children. It
   * <i>blocks</i>, but the game may go on meanwhile.
   *
   * @throws WorldStoreException.Invalid after moving the others, if the new type cannot load a
   *     record, or its id or a unique key is taken there; such records stay as they are
   * @throws WorldStoreException.ReadOnly if there are any, and the world takes no commits
   */
  long moveRecords(String from, RecordType<?> to);

  /**
   * Splits a JSON record type: as {@link #moveRecords(String, RecordType)}, for the records that a
   * filter accepts. It gets the JSON as stored, in the form that {@link RecordType#withUpgrade}
   * uses.
   */
  long moveRecords(String from, RecordType<?> to, Predicate<Map<String, Object>> filter);

  /** <i>Reads</i> the keys of a record's children, of every type. */
  List<RecordKey> children(RecordKey parent);

  /**
   * <i>Reads</i> up to {@code limit} records of every type, in order, after one or from the first.
   */
  List<RawRecord> rawRecords(@Nullable RecordKey after, int limit);

  /** Returns the history of its blocks, and the way to roll them back. */
  History history();

  /**
   * Runs any reads on a thread that all worlds share, where the future's callbacks run too. Four of
   * a world's reads run at once, not counting those that block. It fails with what they throw, or
   * with {@link WorldStoreException.LimitExceeded} if 65,536 reads are already waiting.
   */
  <R> CompletableFuture<R> readAsync(Function<? super World, ? extends R> read);

  /**
   * <i>Flushes</i>, then runs one read-only SQL query and hands over its rows. It blocks, and
   * reaches nothing outside the world.
   *
   * @throws WorldStoreException.Invalid if the SQL is wrong, or is no single query
   * @throws WorldStoreException.LimitExceeded if it runs longer than {@code timeLimit}
   */
  void query(String sql, Duration timeLimit, Rows rows);

  /** Returns its log of operations, for replay. */
  Operations operations();

  /** Returns its save points: named moments that it can return to. */
  SavePoints savePoints();

  /** Returns what lets it feed replicas, or be one. */
  Replication replication();

  /**
   * <i>Flushes</i>, then writes one revision as JSON, which {@link Saves#importJson} reads back. It
   * blocks and needs little memory; the game may go on committing. The file is replaced only when
   * the new one is whole and durable.
   *
   * @return what was written
   * @throws IOException if the file cannot be written
   */
  WorldInfo exportJson(Path file) throws IOException;

  /** As {@link #exportJson(Path)}, to a stream, which is flushed and left open. */
  WorldInfo exportJson(OutputStream json) throws IOException;

  /**
   * <i>Flushes</i>, then returns the hash of the blocks, records and operations as 16 hex digits.
   */
  String contentHash();

  /**
   * <i>Blocks</i> until every change committed so far would survive a power cut. An interrupt does
   * not end the wait.
   *
   * @throws WorldStoreException.Unsaved if the writer has stopped, or is stuck for {@link
   *     WorldOptions#withSaveTimeout the save timeout}; in the latter case it goes on trying
   */
  void flush();

  /**
   * Returns a future that completes when a committed revision would survive a power cut, or fails
   * with {@link WorldStoreException.Unsaved} if the world stops without it. Its callbacks run on a
   * thread that saving does not wait for.
   *
   * @throws WorldStoreException.Invalid if the revision has not been committed
   * @throws WorldStoreException.ReadOnly if the world is open for reading only
   */
  CompletableFuture<Void> whenDurable(long revision);

  /**
   * Starts an autosave. Its callback puts what the game keeps in memory (players, clocks, dirty
   * sets) into one change. It runs from {@link Autosave#tick}, and once more when authority is
   * yielded or the world is closed.
   *
   * @throws WorldStoreException.ReadOnly if the world is open for reading only
   */
  Autosave autosave(SaveSchedule schedule, Consumer<? super Change> save);

  /** Returns a new, empty dirty set for a type, which it registers as {@link #repository} does. */
  <T> DirtySet<T> dirtySet(RecordType<T> type);

  /**
   * Runs the autosaves one last time, then refuses commits with {@link
   * WorldStoreException.ReadOnly}, then flushes. It is for a player who joins a server: what the
   * game holds from then on is not this world's, so closing saves nothing more. It <i>blocks</i>
   * and throws as {@link Autosave#saveNow} does; if a save throws, the world keeps its authority.
   */
  void yieldAuthority();

  /**
   * Takes commits again after {@link #yieldAuthority}.
   *
   * @throws WorldStoreException.ReadOnly if the world is a replica, or open for reading only
   */
  void takeAuthority();

  /** Returns whether the world takes commits. */
  boolean hasAuthority();

  /** Adds a listener from now on, as {@link WorldOptions#withListener} does from the opening. */
  void addListener(Executor executor, WorldListener listener);

  /** Removes a listener, if it is one. It may still hear what has already happened. */
  void removeListener(WorldListener listener);

  /** Returns what a HUD should show now; listeners hear the same. */
  WorldStatus status();

  /**
   * Returns its backups and its verification.
   *
   * @throws WorldStoreException.Invalid within {@link Saves#build}
   */
  Care care();

  /**
   * Returns the state of the queue, the cache and the files. It never waits, so in a world that is
   * open for reading only its revision is the last that any read has seen.
   */
  WorldStats stats();

  /**
   * Runs the autosaves, saves what is committed and closes the world. It <i>blocks</i> for as long
   * as saving makes progress. Closing twice is harmless. Whatever it throws, such as an autosave's
   * failure, the world is closed. A JVM that ends in order without it still saves what is
   * committed.
   *
   * @throws WorldStoreException.Unsaved if changes were left unsaved
   */
  @Override
  void close();

  /**
   * As {@link #close()}, but gives up after {@code deadline}, whatever other threads do. The last
   * autosaves run on the calling thread, and are interrupted if they overrun it.
   */
  void close(Duration deadline);

  /** Receives the answer to a query, on the thread that asked; implemented by the game. */
  @FunctionalInterface
  interface Rows {
    /** Receives the names of the columns, before any row. */
    default void columns(List<String> names) {}

    /** Receives a row of Long, Double, String, byte[] or null; returns false to stop the query. */
    boolean row(List<@Nullable Object> values);
  }
}

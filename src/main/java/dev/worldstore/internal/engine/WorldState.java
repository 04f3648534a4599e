package dev.worldstore.internal.engine;

import dev.worldstore.WorldSpec;
import dev.worldstore.internal.engine.queue.WriteQueue;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.record.RecordLoader;
import dev.worldstore.internal.storage.Storage;
import dev.worldstore.internal.storage.StorageReader;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The parts of an open world that its readers and its writer both use. */
public final class WorldState {
  private final String slot;
  private final Settings settings;
  private final Storage storage;
  private final Notifier notifier;
  private final Metadata metadata;
  private final Aliases blockAliases;
  private final Aliases itemAliases;
  private final RecordLoader records;
  private final BlockTable blocks;
  private final TerrainSource terrain;
  private final ChunkCache cache;
  private final WriteQueue queue;
  private final AtomicLong lastId;
  private final boolean writable;
  private volatile Head head;
  private volatile Consumer<Head> whenSaved = head -> {};
  private volatile @Nullable WorldSpec expectedSpec;
  private volatile long keepRedoAfter = Long.MAX_VALUE;

  /** Reads what is kept in memory. A world that is not writable follows another process's. */
  public WorldState(
      String slot, Settings settings, Storage storage, StorageReader db, boolean writable) {
    this.slot = slot;
    this.settings = settings;
    this.storage = storage;
    this.writable = writable;
    head = db.head();
    notifier = new Notifier(slot, settings.listeners());
    metadata = new Metadata(db.meta());
    blockAliases = new Aliases(MetaKeys.BLOCK_ALIAS, settings.blockRenames(), metadata);
    itemAliases = new Aliases(MetaKeys.ITEM_ALIAS, settings.itemRenames(), metadata);
    records = new RecordLoader(itemAliases::current);
    blocks = new BlockTable(db.blockNames(), settings.blocks(), blockAliases.current(), writable);
    terrain = new TerrainSource(blocks, notifier::warn);
    cache = new ChunkCache(writable ? settings.cacheBytes() : 0);
    queue = new WriteQueue(head.revision(), settings.queueBytes(), this::committed);
    lastId = new AtomicLong(head.usage().lastId());
  }

  private void committed(Effect.Meta write) {
    metadata.apply(write);
    itemAliases.note(write);
    if (blockAliases.note(write)) {
      blocks.setAliases(blockAliases.current());
    }
  }

  /** Begins a read of the database, and brings a following world's names and metadata up to it. */
  public StorageReader read() {
    StorageReader db = storage.read();
    try {
      if (!writable && db.revision() > head.revision()) {
        follow(db);
      }
      return db;
    } catch (RuntimeException e) {
      db.close();
      throw e;
    }
  }

  private synchronized void follow(StorageReader db) {
    Head latest = db.head();
    if (latest.revision() > head.revision()) {
      reload(db.meta(), db.blockNames());
      head = latest;
    }
  }

  /** Takes in metadata and names that were saved other than through the queue. */
  public void reload(Map<String, String> meta, Map<Integer, String> blockNames) {
    metadata.replaceAll(meta);
    blocks.addSaved(blockNames);
    itemAliases.reload();
    if (blockAliases.reload()) {
      blocks.setAliases(blockAliases.current());
    }
  }

  /** Brings a following world up to date; does nothing for a writable one. */
  public void refresh() {
    if (!writable) {
      read().close();
    }
  }

  /** Returns the head as last saved or seen. */
  public Head head() {
    return head;
  }

  public void saved(Head head) {
    this.head = head;
    whenSaved.accept(head);
  }

  /** Has a quick hook hear of each head once it is durable, before anyone is told that it is. */
  public void whenSaved(Consumer<Head> hook) {
    whenSaved = hook;
  }

  /** Returns the revision after which backups need the journal; the largest long if none does. */
  public long keepRedoAfter() {
    return keepRedoAfter;
  }

  public void keepRedoAfter(long revision) {
    keepRedoAfter = revision;
  }

  /** Returns the spec that the game opened the world with, if it named one. */
  public @Nullable WorldSpec expectedSpec() {
    return expectedSpec;
  }

  public void expect(@Nullable WorldSpec spec) {
    expectedSpec = spec;
  }

  public String slot() {
    return slot;
  }

  public Settings settings() {
    return settings;
  }

  public Storage storage() {
    return storage;
  }

  public Notifier notifier() {
    return notifier;
  }

  public Metadata metadata() {
    return metadata;
  }

  public Aliases blockAliases() {
    return blockAliases;
  }

  public Aliases itemAliases() {
    return itemAliases;
  }

  public RecordLoader records() {
    return records;
  }

  public BlockTable blocks() {
    return blocks;
  }

  public TerrainSource terrain() {
    return terrain;
  }

  public ChunkCache cache() {
    return cache;
  }

  public WriteQueue queue() {
    return queue;
  }

  /** Returns the highest record id handed out. */
  public AtomicLong lastId() {
    return lastId;
  }

  public boolean writable() {
    return writable;
  }
}

package dev.worldstore.bench.store;

import dev.worldstore.WorldOptions;
import java.nio.file.Path;

/** worldstore and its peers. */
public enum Stores {
  WORLDSTORE("worldstore"),
  WITHOUT_HISTORY("worldstore, without history"),
  SQLITE_INDEXED("SQLite, row per block, indexed"),
  SQLITE_SORTED("SQLite, row per block, sorted"),
  MVSTORE("H2 MVStore, key per block"),
  ROCKS_BLOCKS("RocksDB, key per block"),
  ROCKS_CHUNKS("RocksDB, hand-packed chunks");

  private final String label;

  Stores(String label) {
    this.label = label;
  }

  public String label() {
    return label;
  }

  /** Opens the store in a folder, and creates it if the folder is empty. */
  public Store open(Path folder) throws Exception {
    return open(folder, WorldEdits.OPTIONS);
  }

  /** As {@link #open}, for writes that are not timed: a world takes no backup when it is closed. */
  public Store openUntimed(Path folder) throws Exception {
    return open(folder, WorldEdits.OPTIONS.withBackups(false));
  }

  private Store open(Path folder, WorldOptions options) throws Exception {
    return switch (this) {
      case WORLDSTORE -> new WorldEdits(folder, options);
      case WITHOUT_HISTORY -> new WorldEdits(folder, options.withoutHistory());
      case SQLITE_INDEXED -> new WriteBehind(new SqlitePeer(folder, true));
      case SQLITE_SORTED -> new WriteBehind(new SqlitePeer(folder, false));
      case MVSTORE -> new WriteBehind(new MvStorePeer(folder));
      case ROCKS_BLOCKS -> new WriteBehind(new RocksBlocks(folder));
      case ROCKS_CHUNKS -> new WriteBehind(new RocksChunks(folder));
    };
  }
}

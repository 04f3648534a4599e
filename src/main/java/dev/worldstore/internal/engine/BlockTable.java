package dev.worldstore.internal.engine;

import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.Digests;
import dev.worldstore.internal.format.Limits;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Block names, and their two kinds of id. A <i>stored id</i> is the file's: from 1, and never
 * changed once saved. A <i>game id</i> is this run's.
 *
 * <p>A name gets its stored id in memory when it is first asked for, so that the blocks in use have
 * small ids however long the game's list is. It is saved by the first batch that uses it. Look-ups
 * take no lock: an array's cell is written before its id is handed out, and arrays are republished.
 */
public final class BlockTable {
  private final Map<String, Integer> gameIds = new ConcurrentHashMap<>();
  private final Map<String, Integer> storedIds = new HashMap<>();
  private final BitSet taken = new BitSet();
  private final BitSet saved = new BitSet();
  private final Aliases aliases;
  private final boolean writable;
  private final int listedIds;
  private final boolean hasList;
  private int nextGameId;

  private volatile @Nullable String[] gameNames = new String[64];
  private volatile int[] gameToStored = new int[64];
  private volatile @Nullable String[] storedNames = new String[64];
  private volatile int[] storedToGame = new int[64];
  private volatile long[] nameHashes = new long[64];

  /**
   * Starts from the saved names.
   *
   * @param list the game's names by its own ids, if it has a list
   * @param writable false if another process gives out the stored ids
   */
  public BlockTable(
      Map<Integer, String> savedNames,
      @Nullable SortedMap<Integer, String> list,
      Aliases aliases,
      boolean writable) {
    this.writable = writable;
    this.aliases = aliases;
    hasList = list != null;
    if (list != null) {
      list.forEach(this::addGameName);
    }
    listedIds = nextGameId;
    addSaved(savedNames);
    if (list != null) {
      list.forEach(
          (id, name) -> {
            if (storedIds.containsKey(aliases.shown(name))) {
              link(id, name);
            }
          });
    }
  }

  /** Adds names that are already saved in the file. */
  public synchronized void addSaved(Map<Integer, String> names) {
    names.forEach(
        (id, name) -> {
          if (!saved.get(id)) {
            addStoredName(id, name);
            saved.set(id);
          }
        });
    names.forEach(this::show);
  }

  /** Gives each stored block the game id of its new name, after the aliases have changed. */
  synchronized void applyAliases() {
    for (int id : taken.stream().toArray()) {
      show(id, storedName(id));
    }
  }

  /** Returns a name's game id, and gives it one if it is new. */
  public int gameId(String name) {
    String shown = aliases.shown(name);
    Integer known = gameIds.get(shown);
    return known != null && (!writable || gameToStored[known] != 0) ? known : register(shown);
  }

  private synchronized int register(String name) {
    Integer known = gameIds.get(Limits.text("A block's name", name, 1, Limits.BLOCK_NAME_CHARS));
    if (known == null && writable && !storedIds.containsKey(name)) {
      freeStoredId();
    }
    int id = known != null ? known : addGameName(nextGameId, name);
    link(id, name);
    return id;
  }

  public String gameName(int gameId) {
    String[] names = gameNames;
    String name = gameId >= 0 && gameId < names.length ? names[gameId] : null;
    if (name == null) {
      throw new WorldStoreException.Invalid(
          "No block has id " + gameId + "; ids come from World.blockId or the block list");
    }
    return name;
  }

  /** Returns the stored id of a game id; 0 for {@link World#NO_BLOCK}. */
  public int toStored(int gameId) {
    int[] map = gameToStored;
    int stored = gameId >= 0 && gameId < map.length ? map[gameId] : 0;
    return stored != 0 || gameId == World.NO_BLOCK ? stored : firstUse(gameId);
  }

  private synchronized int firstUse(int gameId) {
    String name = gameName(gameId);
    link(gameId, name);
    return gameToStored[gameId] != 0 ? gameToStored[gameId] : storedId(name);
  }

  /** Returns the game id of a stored id; {@link World#NO_BLOCK} for 0. */
  public int toGame(int storedId) {
    int[] map = storedToGame;
    int idPlusOne = storedId < map.length ? map[storedId] : 0;
    if (idPlusOne == 0 && storedId != 0) {
      throw nameless(storedId);
    }
    return idPlusOne - 1;
  }

  /**
   * Returns the stored id of a name exactly as given, ignoring aliases, and gives it one if need
   * be.
   */
  public synchronized int storedId(String name) {
    Integer known = storedIds.get(name);
    if (known != null) {
      return known;
    }
    if (!writable) {
      throw new WorldStoreException.ReadOnly("The world is open for reading only");
    }
    int id = freeStoredId();
    addStoredName(id, Limits.text("A block's name", name, 1, Limits.BLOCK_NAME_CHARS));
    show(id, name);
    return id;
  }

  /** Returns the name that a stored id is saved under, ignoring aliases. */
  public String storedName(int storedId) {
    String[] names = storedNames;
    String name = storedId < names.length ? names[storedId] : null;
    if (name == null) {
      throw nameless(storedId);
    }
    return name;
  }

  /** Returns the hash of a stored id's name; 0 for 0. */
  public long nameHash(int storedId) {
    long[] hashes = nameHashes;
    long hash = storedId < hashes.length ? hashes[storedId] : 0;
    return hash != 0 || storedId == 0 ? hash : Digests.text(storedName(storedId));
  }

  /** Removes the ids whose names are already saved from a set. */
  public synchronized void keepUnsaved(BitSet storedIds) {
    storedIds.andNot(saved);
    storedIds.clear(0);
  }

  public synchronized void markSaved(BitSet storedIds) {
    saved.or(storedIds);
  }

  /** Returns the saved names that the game's list lacks. */
  public synchronized Set<String> unknownNames() {
    Set<String> names = new TreeSet<>();
    if (hasList) {
      saved.stream()
          .map(this::toGame)
          .filter(id -> id >= listedIds)
          .forEach(id -> names.add(gameName(id)));
    }
    return names;
  }

  private int freeStoredId() {
    int id = taken.nextClearBit(1);
    if (id > Limits.BLOCK_NAMES) {
      throw new WorldStoreException.LimitExceeded(
          "A world has at most " + Limits.BLOCK_NAMES + " block names");
    }
    return id;
  }

  /** Maps a game id to its stored id for writes, if the name has one or an id is free. */
  private void link(int gameId, String name) {
    String shown = aliases.shown(name);
    if (storedIds.containsKey(shown) || (writable && taken.nextClearBit(1) <= Limits.BLOCK_NAMES)) {
      int stored = storedId(shown);
      int[] map = gameToStored;
      map[gameId] = stored;
      gameToStored = map;
    }
  }

  /** Maps a stored id to the game id of its present name, for reads. */
  private void show(int storedId, String name) {
    String shown = aliases.shown(name);
    Integer known = gameIds.get(shown);
    int gameId = known != null ? known : addGameName(nextGameId, shown);
    int[] toGame = storedToGame;
    toGame[storedId] = gameId + 1;
    storedToGame = toGame;
    if (shown.equals(name)) {
      int[] toStored = gameToStored;
      toStored[gameId] = storedId;
      gameToStored = toStored;
    }
  }

  private int addGameName(int id, String name) {
    String[] names = gameNames;
    if (id >= names.length) {
      names = Arrays.copyOf(names, id * 2);
      gameToStored = Arrays.copyOf(gameToStored, id * 2);
    }
    names[id] = name;
    gameNames = names;
    gameIds.put(name, id);
    nextGameId = Math.max(nextGameId, id + 1);
    return id;
  }

  private void addStoredName(int id, String name) {
    String[] names = storedNames;
    long[] hashes = nameHashes;
    if (id >= names.length) {
      names = Arrays.copyOf(names, id * 2);
      hashes = Arrays.copyOf(hashes, id * 2);
      storedToGame = Arrays.copyOf(storedToGame, id * 2);
    }
    names[id] = name;
    hashes[id] = Digests.text(name);
    storedNames = names;
    nameHashes = hashes;
    storedIds.put(name, id);
    taken.set(id);
  }

  private static WorldStoreException nameless(int storedId) {
    return new WorldStoreException.Damaged(
        "The world uses block id " + storedId + ", which has no name");
  }
}

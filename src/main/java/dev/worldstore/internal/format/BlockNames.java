package dev.worldstore.internal.format;

import dev.worldstore.WorldStoreException;
import java.util.Arrays;
import java.util.Map;

/** Looks up block names and their hashes by stored id, in a map that may gain names meanwhile. */
public final class BlockNames {
  private final String user;
  private final Map<Integer, String> names;
  private long[] hashes = {};

  /** {@code user} says in an error what used an id, such as "The journal". */
  public BlockNames(String user, Map<Integer, String> names) {
    this.user = user;
    this.names = names;
  }

  public String name(int id) {
    String name = names.get(id);
    if (name == null) {
      throw new WorldStoreException.Damaged(user + " uses block id " + id + ", which has no name");
    }
    return name;
  }

  /** Returns the hash of an id's name, or 0 for id 0, which stands for no edit. */
  public long hash(int id) {
    if (id >= hashes.length) {
      hashes = Arrays.copyOf(hashes, 2 * id + 1);
    }
    if (id != 0 && hashes[id] == 0) {
      hashes[id] = Digests.text(name(id));
    }
    return hashes[id];
  }
}

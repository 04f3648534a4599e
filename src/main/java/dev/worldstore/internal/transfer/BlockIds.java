package dev.worldstore.internal.transfer;

import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.format.Untrusted;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** Gives the block names of a file their stored ids, in the order in which they are met. */
final class BlockIds {
  private final Map<String, Integer> ids = new HashMap<>();
  private final Map<Integer, String> names = new TreeMap<>();

  int idOf(String name) {
    Integer id = ids.get(name);
    if (id == null) {
      id = (int) Limits.range("The number of block names", ids.size() + 1L, 1, Limits.BLOCK_NAMES);
      ids.put(Untrusted.blockName(name), id);
      names.put(id, name);
    }
    return id;
  }

  /** Returns the names by id. The map is live, so it also shows names that are met later. */
  Map<Integer, String> byId() {
    return names;
  }
}

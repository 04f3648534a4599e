package dev.worldstore.internal.format;

import dev.worldstore.WorldStoreException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Old names and what each now shows as. The maps that it gives out are flat: no value is also a
 * key, so one look-up is enough, in SQL too.
 */
public final class Renames {
  public static final Renames NONE = new Renames(Map.of());

  private final Map<String, String> links;

  private Renames(Map<String, String> links) {
    this.links = links;
  }

  /** Returns these renames followed by another, which may take an earlier one back. */
  public Renames then(String from, String to) {
    Limits.text("The old name", from, 1, Limits.BLOCK_NAME_CHARS);
    Limits.text("The new name", to, 1, Limits.BLOCK_NAME_CHARS);
    if (from.equals(to)) {
      throw new WorldStoreException.Invalid("'" + from + "' cannot be renamed to itself");
    }
    Map<String, String> all = new HashMap<>(links);
    link(all, from, to);
    return new Renames(all);
  }

  /** Returns a world's aliases with these renames on top. Doing so twice changes nothing more. */
  public Map<String, String> over(Map<String, String> stored) {
    Map<String, String> all = new HashMap<>(stored);
    new TreeMap<>(flat(links)).forEach((from, to) -> link(all, from, to));
    return flat(all);
  }

  private static void link(Map<String, String> links, String from, String to) {
    links.remove(from);
    if (end(links, to).equals(from)) {
      links.remove(to);
    }
    links.put(from, to);
  }

  private static Map<String, String> flat(Map<String, String> links) {
    Map<String, String> flat = new HashMap<>();
    links.keySet().forEach(name -> flat.put(name, end(links, name)));
    flat.entrySet().removeIf(alias -> alias.getKey().equals(alias.getValue()));
    return flat;
  }

  /** Follows a chain to its end, or once round a cycle, which an imported file may hold. */
  private static String end(Map<String, String> links, String start) {
    Set<String> seen = new HashSet<>();
    String name = start;
    while (seen.add(name)) {
      name = links.getOrDefault(name, name);
    }
    return name;
  }
}

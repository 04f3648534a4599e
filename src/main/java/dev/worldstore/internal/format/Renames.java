package dev.worldstore.internal.format;

import dev.worldstore.WorldStoreException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A game's renames, in the order given. They become <i>aliases</i>: a map from each old name to
 * today's. No value of that map is also a key, so one look-up is enough, in SQL too.
 *
 * @param ended the old names that stand for themselves again, whatever the world has saved
 */
public record Renames(List<Rename> list, List<String> ended) {
  public static final Renames NONE = new Renames(List.of(), List.of());

  /** One rename. */
  public record Rename(String from, String to) {}

  /** Returns these renames followed by another, which may take an earlier one back. */
  public Renames then(String from, String to) {
    Limits.text("The old name", from, 1, Limits.BLOCK_NAME_CHARS);
    Limits.text("The new name", to, 1, Limits.BLOCK_NAME_CHARS);
    if (from.equals(to)) {
      throw new WorldStoreException.Invalid("'" + from + "' cannot be renamed to itself");
    }
    List<Rename> all = new ArrayList<>(list);
    all.add(new Rename(from, to));
    return new Renames(List.copyOf(all), ended);
  }

  /** Returns these renames without those of a name and its states, saved ones included. */
  public Renames without(String name) {
    Limits.text("The old name", name, 1, Limits.BLOCK_NAME_CHARS);
    return new Renames(
        list.stream().filter(rename -> !covers(name, rename.from)).toList(),
        Stream.concat(ended.stream(), Stream.of(name)).toList());
  }

  private static boolean covers(String name, String other) {
    return other.equals(name) || BlockRenames.block(other).equals(name);
  }

  /** Returns a world's aliases with these renames on top. Doing so twice changes nothing more. */
  public Map<String, String> over(Map<String, String> stored) {
    Map<String, String> own = new HashMap<>();
    list.forEach(rename -> link(own, rename.from, rename.to));
    return merge(stored, own);
  }

  /** Refuses a rename whose new name an earlier one has retired, unless it takes that one back. */
  public void refuseReuse() {
    Map<String, String> links = new HashMap<>();
    for (Rename rename : list) {
      link(links, rename.from, rename.to);
      if (links.containsKey(rename.to)) {
        throw new WorldStoreException.Invalid(
            "'%s' cannot be renamed to '%s', because that name is already renamed to '%s'. Choose another name or, if all three are one thing, give the renames in the order in which they were made"
                .formatted(rename.from, rename.to, links.get(rename.to)));
      }
    }
  }

  /** Refuses a list of the game's names that has one which is renamed. */
  public static void refuseOldNames(
      String list, Collection<String> names, Map<String, String> aliases) {
    for (String name : names) {
      if (aliases.containsKey(name)) {
        throw new WorldStoreException.Invalid(
            "The %s has '%s', but that name is renamed to '%s', so it would come back as that. Remove it, give it another name or, if it is the old thing that has returned, use WorldOptions.withoutBlockRename or withoutItemRename"
                .formatted(list, name, aliases.get(name)));
      }
    }
  }

  /** Returns the aliases that result from laying a game's links over the stored ones. */
  Map<String, String> merge(Map<String, String> stored, Map<String, String> own) {
    Map<String, String> all = new HashMap<>(stored);
    ended.forEach(name -> all.keySet().removeIf(old -> covers(name, old)));
    new TreeMap<>(flat(own)).forEach((from, to) -> link(all, from, to));
    return flat(all);
  }

  /** Adds a link. If it would close a cycle, it takes the earlier rename back. */
  static void link(Map<String, String> links, String from, String to) {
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

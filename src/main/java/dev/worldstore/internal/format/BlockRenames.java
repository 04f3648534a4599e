package dev.worldstore.internal.format;

import dev.worldstore.internal.format.Renames.Rename;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Extends the rename of a block to its states: {@code stairs} to {@code oak_stairs} also turns
 * {@code stairs[facing=e]} into {@code oak_stairs[facing=e]}. Each state gets an alias of its own,
 * because the SQL views look up whole names.
 */
public final class BlockRenames {
  /** At the end of a new name, this drops the state. */
  private static final String NO_STATE = "[]";

  private final Renames renames;
  private final Set<String> stateless = new HashSet<>();

  /** Takes the game's block list, or an empty one. It tells which blocks have no states. */
  public BlockRenames(Renames renames, Collection<String> listed) {
    this.renames = renames;
    stateless.addAll(listed);
    listed.stream().filter(BlockRenames::hasState).forEach(name -> stateless.remove(block(name)));
  }

  /** Returns a name without its state. */
  public static String block(String name) {
    return hasState(name) ? name.substring(0, name.indexOf('[')) : name;
  }

  private static boolean hasState(String name) {
    return name.indexOf('[') > 0;
  }

  /** As {@link Renames#over}, and gives an alias to each of some names whose block is renamed. */
  public Map<String, String> over(Map<String, String> stored, Collection<String> names) {
    Map<String, Set<String>> states = statesByBlock(stored, names);
    Map<String, String> own = new HashMap<>();
    Set<String> named = new HashSet<>();
    for (Rename rename : renames.list()) {
      for (String state : covered(rename, states)) {
        // A state's own rename wins over its block's.
        if (!(named.contains(state) && own.containsKey(state))) {
          Renames.link(own, state, renamed(state, rename.to()));
        }
      }
      // A block that has gained a state follows that state.
      if (hasState(rename.from())
          || !block(own.getOrDefault(rename.from(), "")).equals(rename.from())) {
        Renames.link(own, rename.from(), newName(rename.to()));
      }
      named.add(rename.from());
    }
    return renames.merge(stored, own);
  }

  /** Groups the states among the names and the renames, and those that they are renamed to. */
  private Map<String, Set<String>> statesByBlock(
      Map<String, String> stored, Collection<String> names) {
    Deque<String> pending = new ArrayDeque<>(names);
    pending.addAll(stored.keySet());
    pending.addAll(stored.values());
    Map<String, List<String>> targets = new HashMap<>();
    for (Rename rename : renames.list()) {
      pending.addAll(List.of(rename.from(), newName(rename.to())));
      if (coversStates(rename)) {
        targets.computeIfAbsent(rename.from(), unused -> new ArrayList<>()).add(rename.to());
      }
    }
    Map<String, Set<String>> states = new HashMap<>();
    while (!pending.isEmpty()) {
      String name = pending.pop();
      if (hasState(name)
          && states.computeIfAbsent(block(name), unused -> new TreeSet<>()).add(name)) {
        targets.getOrDefault(block(name), List.of()).forEach(to -> pending.add(renamed(name, to)));
      }
    }
    return states;
  }

  private static Set<String> covered(Rename rename, Map<String, Set<String>> states) {
    return coversStates(rename) ? states.getOrDefault(rename.from(), Set.of()) : Set.of();
  }

  /** Renaming {@code log} to {@code log[axis=y]} only supplies a state, and leaves the others. */
  private static boolean coversStates(Rename rename) {
    return !hasState(rename.from())
        && (rename.to().endsWith(NO_STATE) || !block(rename.to()).equals(rename.from()));
  }

  private String renamed(String state, String to) {
    return hasState(to) || stateless.contains(to)
        ? newName(to)
        : to + state.substring(state.indexOf('['));
  }

  private static String newName(String to) {
    return hasState(to) && to.endsWith(NO_STATE) ? block(to) : to;
  }
}

package dev.worldstore.internal.engine;

import dev.worldstore.RecordType;
import dev.worldstore.internal.format.BlockRenames;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.format.Renames;
import dev.worldstore.internal.record.PlayerRecords;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The aliases of blocks, or of items, that are in force: the world's own, with the game's renames
 * on top. So the renames also hold in a world that cannot save them.
 */
public final class Aliases {
  /** Works out the aliases in force from the stored ones, covering at least some names. */
  private interface Resolver {
    Map<String, String> over(Map<String, String> stored, Collection<String> names);
  }

  /** The aliases, and a cache for the block states that were not known when the world opened. */
  private record InForce(Map<String, String> aliases, Map<String, String> laterStates) {}

  private final String prefix;
  private final Resolver resolver;
  private final Set<String> knownAtOpen;
  private final Metadata metadata;
  private volatile InForce inForce;

  private Aliases(String prefix, Resolver resolver, Set<String> knownAtOpen, Metadata metadata) {
    this.prefix = prefix;
    this.resolver = resolver;
    this.knownAtOpen = knownAtOpen;
    this.metadata = metadata;
    inForce = new InForce(resolve(knownAtOpen), new ConcurrentHashMap<>());
  }

  /** Returns the blocks' aliases, or refuses a game that gives an old name to a new block. */
  public static Aliases ofBlocks(
      Renames renames,
      Metadata metadata,
      Collection<String> saved,
      @Nullable Map<Integer, String> list) {
    if (list == null) {
      // Only a list could tell a reused name from a chain of renames that is given backwards.
      renames.refuseReuse();
    }
    Collection<String> listed = list == null ? List.of() : list.values();
    Set<String> known = new HashSet<>(saved);
    known.addAll(listed);
    Aliases aliases =
        new Aliases(MetaKeys.BLOCK_ALIAS, new BlockRenames(renames, listed)::over, known, metadata);
    Renames.refuseOldNames("block list", listed, aliases.current());
    return aliases;
  }

  /** Returns the items' aliases, or refuses a game that gives an old name to a new item. */
  public static Aliases ofItems(Renames renames, Metadata metadata, List<RecordType<?>> types) {
    renames.refuseReuse();
    Aliases aliases =
        new Aliases(
            MetaKeys.ITEM_ALIAS, (stored, names) -> renames.over(stored), Set.of(), metadata);
    types.forEach(type -> PlayerRecords.refuseOldItems(type, aliases.current()));
    return aliases;
  }

  /** Returns what their keys in the metadata start with. */
  public String prefix() {
    return prefix;
  }

  /** Returns the aliases that the world should have saved. */
  public Map<String, String> current() {
    return inForce.aliases;
  }

  /** Returns today's name for a name, which is usually the same. */
  public String shown(String name) {
    InForce now = inForce;
    String alias = now.aliases.isEmpty() ? name : now.aliases.get(name);
    if (alias != null) {
      return alias;
    }
    if (knownAtOpen.contains(name) || !now.aliases.containsKey(BlockRenames.block(name))) {
      return name;
    }
    return now.laterStates.computeIfAbsent(
        name, state -> resolve(List.of(state)).getOrDefault(state, state));
  }

  /** Takes in a write that the metadata already has, and returns whether it changed them. */
  boolean note(Effect.Meta write) {
    return write.key().startsWith(prefix)
        && !Objects.equals(current().get(write.key().substring(prefix.length())), write.value())
        && reload();
  }

  /** Catches up with the metadata, and returns whether that changed them. */
  boolean reload() {
    Map<String, String> latest = resolve(knownAtOpen);
    boolean changed = !latest.equals(current());
    if (changed) {
      inForce = new InForce(latest, new ConcurrentHashMap<>());
    }
    return changed;
  }

  private Map<String, String> resolve(Collection<String> names) {
    return resolver.over(metadata.withPrefix(prefix), names);
  }
}

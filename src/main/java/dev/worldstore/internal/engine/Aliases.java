package dev.worldstore.internal.engine;

import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.Renames;
import java.util.Map;
import java.util.Objects;

/**
 * The aliases of blocks, or of items, that are in force: the world's own, with the game's renames
 * on top. So those hold also in a world that cannot save them.
 */
public final class Aliases {
  private final String prefix;
  private final Renames renames;
  private final Metadata metadata;
  private volatile Map<String, String> current;

  public Aliases(String prefix, Renames renames, Metadata metadata) {
    this.prefix = prefix;
    this.renames = renames;
    this.metadata = metadata;
    current = renames.over(metadata.withPrefix(prefix));
  }

  /** Returns what their keys in the metadata start with. */
  public String prefix() {
    return prefix;
  }

  public Map<String, String> current() {
    return current;
  }

  /** Takes in a write that the metadata already has, and returns whether it changed them. */
  boolean note(Effect.Meta write) {
    return write.key().startsWith(prefix)
        && !Objects.equals(current.get(write.key().substring(prefix.length())), write.value())
        && reload();
  }

  /** Catches up with the metadata, and returns whether that changed them. */
  boolean reload() {
    Map<String, String> before = current;
    current = renames.over(metadata.withPrefix(prefix));
    return !current.equals(before);
  }
}

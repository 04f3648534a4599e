package dev.worldstore.internal.maintenance;

import dev.worldstore.internal.change.Draft;
import dev.worldstore.internal.change.Drafts;
import dev.worldstore.internal.engine.Aliases;
import dev.worldstore.internal.engine.Metadata;
import dev.worldstore.internal.format.MetaKeys;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;

/** Journals the game's renames, so that the views, tools and replicas show them too. */
public final class AliasSaver {
  private AliasSaver() {}

  /** Commits the aliases that the world has not saved yet. Usually there are none. */
  public static void save(Drafts drafts, Metadata metadata, List<Aliases> renames) {
    Draft draft = drafts.start(MetaKeys.STORE_ACTOR);
    for (Aliases aliases : renames) {
      Map<String, String> wanted = aliases.current();
      Map<String, String> stored = metadata.withPrefix(aliases.prefix());
      SortedSet<String> names = new TreeSet<>(stored.keySet());
      names.addAll(wanted.keySet());
      for (String name : names) {
        if (draft.fullness() > 0.5) {
          draft.commit(true);
          draft = drafts.start(MetaKeys.STORE_ACTOR);
        }
        if (!Objects.equals(wanted.get(name), stored.get(name))) {
          draft.setMeta(aliases.prefix() + name, wanted.get(name));
        }
      }
    }
    draft.commit(true);
  }
}

package dev.worldstore.internal.change;

import dev.worldstore.Change;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.WorldState;
import dev.worldstore.internal.engine.queue.Part;
import dev.worldstore.internal.engine.queue.WriteQueue;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;

/** Commits several changes into one batch, and so into one transaction. */
public final class ChangeGroup {
  private ChangeGroup() {}

  public static OptionalLong tryCommit(WorldState world, List<Change> changes) {
    Set<Draft> drafts = new LinkedHashSet<>();
    for (Change change : changes) {
      if (!(change instanceof ChangeBuilder builder) || !builder.draft().world().equals(world)) {
        throw new WorldStoreException.Invalid("A change was not started by this world");
      }
      if (!drafts.add(builder.draft())) {
        throw new WorldStoreException.Invalid("A change is in the list twice");
      }
      builder.records().trees().requireParents();
    }
    List<Part> parts = drafts.stream().map(Draft::asPart).toList();
    long bytes = parts.stream().mapToLong(part -> part.mutation().bytes()).sum();
    long cap = world.queue().changeCapBytes();
    if (bytes > cap) {
      throw new WorldStoreException.LimitExceeded(
          "Changes that are committed together hold at most " + cap + " bytes, not " + bytes);
    }
    long revision = world.queue().commitTogether(parts);
    if (revision == WriteQueue.FULL) {
      return OptionalLong.empty();
    }
    drafts.forEach(Draft::markCommitted);
    return OptionalLong.of(revision);
  }
}

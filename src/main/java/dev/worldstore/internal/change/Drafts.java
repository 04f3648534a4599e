package dev.worldstore.internal.change;

import dev.worldstore.Change;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.Metadata;
import dev.worldstore.internal.engine.queue.Access;
import dev.worldstore.internal.engine.queue.Part;
import dev.worldstore.internal.engine.queue.WriteQueue;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.format.Untrusted;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Starts drafts, and commits several of them together. */
public final class Drafts {
  private final Access access;
  private final WriteQueue queue;
  private final Metadata metadata;
  private final InstantSource clock;

  public Drafts(Access access, WriteQueue queue, Metadata metadata, InstantSource clock) {
    this.access = access;
    this.queue = queue;
    this.metadata = metadata;
    this.clock = clock;
  }

  /** Starts a draft that is timed when it is committed. */
  public Draft start(String actor) {
    return start(actor, null);
  }

  public Draft start(String actor, @Nullable Instant time) {
    access.requireOpen();
    if (time != null) {
      Untrusted.seconds(time.getEpochSecond());
    }
    return new Draft(queue, metadata, time == null ? clock : InstantSource.fixed(time), actor);
  }

  /** Commits one item of the store's own metadata, unless it has that value already. */
  void commitMeta(String key, @Nullable String value) {
    Draft draft = start(MetaKeys.STORE_ACTOR);
    draft.ensureMeta(key, value);
    draft.commit(true);
  }

  /** Commits changes into one batch, and so into one transaction. */
  public OptionalLong tryCommitTogether(List<Change> changes) {
    access.requireOpen();
    Set<Draft> drafts = new LinkedHashSet<>();
    for (Change change : changes) {
      ChangeBuilder builder = ChangeBuilder.of(change);
      if (!builder.draft().commitsTo(queue)) {
        throw new WorldStoreException.Invalid("A change was not started by this world");
      }
      if (!drafts.add(builder.draft())) {
        throw new WorldStoreException.Invalid("A change is in the list twice");
      }
      builder.records().trees().requireParents();
    }
    List<Part> parts = drafts.stream().map(Draft::asPart).toList();
    long bytes = parts.stream().mapToLong(part -> part.mutation().bytes()).sum();
    long cap = queue.changeCapBytes();
    if (bytes > cap) {
      throw new WorldStoreException.LimitExceeded(
          "Changes that are committed together hold at most " + cap + " bytes, not " + bytes);
    }
    long revision = queue.commitTogether(parts);
    if (revision == WriteQueue.FULL) {
      return OptionalLong.empty();
    }
    drafts.forEach(draft -> draft.markCommitted(revision));
    return OptionalLong.of(revision);
  }
}

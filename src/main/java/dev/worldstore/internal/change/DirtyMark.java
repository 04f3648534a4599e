package dev.worldstore.internal.change;

import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One record of a dirty set. Compared by identity, so a commit clears only the marks it saved. */
final class DirtyMark<T> {
  final String id;

  /** When the record was first marked since it was saved, in milliseconds. Only motion uses it. */
  final long since;

  /** Shared with the marks that it replaced, and holds the newest of them all. */
  final AtomicReference<DirtyMark<T>> newest;

  /** Null for a deletion. Marking again alters it in place, until the mark is {@link #taken}. */
  @Nullable Supplier<? extends T> value;

  /** Whether a change may have read it. */
  boolean taken;

  DirtyMark(
      String id,
      @Nullable Supplier<? extends T> value,
      long since,
      @Nullable DirtyMark<T> replaced) {
    this.id = id;
    this.value = value;
    this.since = since;
    newest = replaced == null ? new AtomicReference<>() : replaced.newest;
    newest.set(this);
  }
}

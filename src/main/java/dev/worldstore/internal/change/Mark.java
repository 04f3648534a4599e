package dev.worldstore.internal.change;

import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One record of a dirty set. Compared by identity, so a commit clears only the marks it saved. */
final class Mark<T> {
  final String id;

  /** Null for a deletion. */
  final @Nullable Supplier<? extends T> value;

  /** Shared with the marks that it replaced, and holds the newest of them all. */
  final AtomicReference<Mark<T>> newest;

  Mark(String id, @Nullable Supplier<? extends T> value, @Nullable Mark<T> replaced) {
    this.id = id;
    this.value = value;
    newest = replaced == null ? new AtomicReference<>() : replaced.newest;
    newest.set(this);
  }
}

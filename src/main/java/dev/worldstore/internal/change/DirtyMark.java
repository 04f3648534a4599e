package dev.worldstore.internal.change;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One mark of a record in a dirty set. Compared by identity. */
final class DirtyMark<T> {
  /** What all the marks of one record share. Compared by the record's id. */
  static final class Series<T> {
    final String id;
    @Nullable DirtyMark<T> newest;

    /** The mark whose value the world holds, and the revision that wrote it. */
    @Nullable DirtyMark<T> saved;

    long savedAt;

    /** How often the marks were taken for a change that has not committed. */
    int uncommitted;

    Series(String id) {
      this.id = id;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Series<?> that && id.equals(that.id);
    }

    @Override
    public int hashCode() {
      return id.hashCode();
    }
  }

  final String id;
  final Series<T> series;

  /** When the record was first marked since it was saved, in milliseconds. Only motion uses it. */
  final long since;

  /** Null for a deletion. Marking again alters it in place, until the mark is {@link #taken}. */
  @Nullable Supplier<? extends T> value;

  /** Whether a change may have read it. */
  boolean taken;

  DirtyMark(Series<T> series, @Nullable Supplier<? extends T> value, long since) {
    id = series.id;
    this.series = series;
    this.value = value;
    this.since = since;
    series.newest = this;
  }
}

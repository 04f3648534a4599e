package dev.worldstore.internal.history;

import dev.worldstore.History;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.Limits;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Cuts edits into pages. A cursor is a revision, and how many of its edits have been given. */
final class Paging {
  private static final Pattern CURSOR = Pattern.compile("(\\d{1,18})\\.(\\d{1,18})");

  private record Found(List<History.Edit> edits, Optional<String> next) implements History.Page {}

  private Paging() {}

  static History.Page page(
      History history,
      History.Filter filter,
      History.Order order,
      @Nullable String cursor,
      int limit) {
    Limits.pageSize(limit);
    long start = 0;
    long skip = 0;
    History.Filter rest = filter;
    if (cursor != null) {
      Matcher parts = CURSOR.matcher(cursor);
      if (!parts.matches()) {
        throw new WorldStoreException.Invalid("The cursor is not one that a page of history gave");
      }
      start = Long.parseLong(parts.group(1));
      skip = Long.parseLong(parts.group(2));
      rest =
          order == History.Order.NEWEST_FIRST
              ? filter.revisions(filter.firstRevision(), Math.min(start, filter.lastRevision()))
              : filter.revisions(Math.max(start, filter.firstRevision()), filter.lastRevision());
    }
    List<History.Edit> edits = new ArrayList<>();
    long revision = 0;
    long given = 0;
    for (Iterator<History.Edit> all = history.edits(rest, order).iterator(); all.hasNext(); ) {
      History.Edit edit = all.next();
      given = edit.revision() == revision ? given + 1 : 0;
      revision = edit.revision();
      if (edits.size() == limit) {
        return new Found(List.copyOf(edits), Optional.of(revision + "." + given));
      }
      if (revision != start || given >= skip) {
        edits.add(edit);
      }
    }
    return new Found(List.copyOf(edits), Optional.empty());
  }
}

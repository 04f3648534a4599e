package dev.worldstore.diff;

import com.fasterxml.jackson.databind.JsonNode;
import dev.worldstore.ChunkPos;
import java.util.Arrays;
import java.util.Collections;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Walks two ordered sources side by side, holding one entry of each. */
final class Comparison {
  private static final @Nullable String[] NO_CELLS = new String[ChunkPos.VOLUME];

  private record Pair(@Nullable String before, @Nullable String after) {}

  private final Consumer<? super Difference> found;
  private long count;

  Comparison(Consumer<? super Difference> found) {
    this.found = found;
  }

  long run(DiffEntry.Source first, DiffEntry.Source second) {
    DiffEntry a = first.next();
    DiffEntry b = second.next();
    while (a != null || b != null) {
      int order = a == null ? 1 : b == null ? -1 : DiffEntry.ORDER.compare(a, b);
      compare(order <= 0 ? a : null, order >= 0 ? b : null);
      a = order <= 0 ? first.next() : a;
      b = order >= 0 ? second.next() : b;
    }
    return count;
  }

  private void compare(@Nullable DiffEntry a, @Nullable DiffEntry b) {
    DiffEntry either = Objects.requireNonNull(a != null ? a : b);
    if (either instanceof DiffEntry.Meta meta) {
      report(
          meta.kind(),
          "metadata " + meta.key(),
          a instanceof DiffEntry.Meta first ? first.value() : null,
          b instanceof DiffEntry.Meta second ? second.value() : null);
    } else if (either instanceof DiffEntry.Chunk chunk) {
      var absent = new DiffEntry.Chunk(chunk.at(), null, Collections.emptySortedMap());
      chunks(
          a instanceof DiffEntry.Chunk first ? first : absent,
          b instanceof DiffEntry.Chunk second ? second : absent);
    } else if (either instanceof DiffEntry.Saved record) {
      nodes(record.kind(), record.key().toString(), "", value(a), value(b));
    } else if (either instanceof DiffEntry.Operation operation) {
      nodes(operation.kind(), "operation " + operation.index(), "", value(a), value(b));
    }
  }

  private static @Nullable JsonNode value(@Nullable DiffEntry entry) {
    if (entry instanceof DiffEntry.Saved record) {
      return record.value();
    }
    return entry instanceof DiffEntry.Operation operation ? operation.value() : null;
  }

  private void chunks(DiffEntry.Chunk a, DiffEntry.Chunk b) {
    report(a.kind(), a.at().toString(), a.stored(), b.stored());
    cells(
        a.at(),
        DiffEntry.Chunk.EDIT,
        a.cells().getOrDefault(DiffEntry.Chunk.EDIT, NO_CELLS),
        b.cells().getOrDefault(DiffEntry.Chunk.EDIT, NO_CELLS));
    // Ground or a layer that one side lacks has been reported once, for the whole chunk.
    a.cells()
        .forEach(
            (aspect, before) -> {
              @Nullable String[] after = b.cells().get(aspect);
              if (after != null && !aspect.equals(DiffEntry.Chunk.EDIT)) {
                cells(a.at(), aspect, before, after);
              }
            });
  }

  private void cells(ChunkPos chunk, String aspect, @Nullable String[] a, @Nullable String[] b) {
    if (Arrays.equals(a, b)) {
      return;
    }
    // An edit hides the ground under it.
    boolean skipsHidden = aspect.equals(DiffEntry.Chunk.GROUND);
    Boxes.<Pair>forEach(
        chunk,
        cell ->
            Objects.equals(a[cell], b[cell])
                    || (skipsHidden && (a[cell] == null || b[cell] == null))
                ? null
                : new Pair(a[cell], b[cell]),
        (box, pair) ->
            report(
                Difference.Kind.BLOCKS,
                aspect + " " + Boxes.describe(box),
                pair.before,
                pair.after));
  }

  private void nodes(
      Difference.Kind kind, String owner, String path, @Nullable JsonNode a, @Nullable JsonNode b) {
    if (a != null && b != null && a.isObject() && b.isObject()) {
      Set<String> names = new TreeSet<>();
      a.fieldNames().forEachRemaining(names::add);
      b.fieldNames().forEachRemaining(names::add);
      String prefix = path + (path.isEmpty() ? " " : ".");
      names.forEach(name -> nodes(kind, owner, prefix + name, a.get(name), b.get(name)));
    } else if (a != null && b != null && a.isArray() && b.isArray()) {
      for (int i = 0; i < Math.max(a.size(), b.size()); i++) {
        nodes(kind, owner, path + "[" + i + "]", a.get(i), b.get(i));
      }
    } else if (a == null || b == null || !sameNumber(a, b)) {
      report(kind, owner + path, a == null ? null : a.toString(), b == null ? null : b.toString());
    }
  }

  private static boolean sameNumber(JsonNode a, JsonNode b) {
    if (!a.isNumber() || !b.isNumber()) {
      return false;
    }
    return (a.isDouble() || b.isDouble())
        ? a.doubleValue() == b.doubleValue()
        : a.decimalValue().compareTo(b.decimalValue()) == 0;
  }

  private void report(
      Difference.Kind kind, String what, @Nullable String before, @Nullable String after) {
    if (!Objects.equals(before, after)) {
      count++;
      found.accept(new Mismatch(kind, what, before, after));
    }
  }
}

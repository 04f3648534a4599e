package dev.worldstore.internal.history;

import dev.worldstore.Box;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.Cells;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.journal.EditLog;
import dev.worldstore.internal.storage.BlockHistory;
import dev.worldstore.internal.storage.StorageReader;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Decodes the rows of {@code block_history} from the journal, a few segments at a time. */
public final class HistoryTable implements BlockHistory {
  /** Enough for a query that joins the view with itself. */
  private static final int SEGMENTS_HELD = 8;

  /** Of one width, so that times sort as text. */
  static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private final StorageReader db;
  private final Selection selection;
  private final Map<Integer, String> names = new HashMap<>();
  private final Scan scan = new Scan();
  private final Map<Long, Runs> held = new LinkedHashMap<>(16, 0.75f, true);
  private final Map<Long, String> times = new HashMap<>();

  /** It may leave out the rows that lie outside the bounds given for a column. */
  public HistoryTable(StorageReader db, ToLongFunction<String> min, ToLongFunction<String> max) {
    this.db = db;
    Map<String, String> meta = db.meta();
    db.blockNames()
        .forEach((id, name) -> names.put(id, meta.getOrDefault(MetaKeys.BLOCK_ALIAS + name, name)));
    selection =
        Selection.all(db.head().historyFloor() + 1, db.revision(), boxes(db, min, max))
            .within(min.applyAsLong("revision"), max.applyAsLong("revision"));
  }

  private static @Nullable List<Box> boxes(
      StorageReader db, ToLongFunction<String> min, ToLongFunction<String> max) {
    List<String> axes = COLUMNS.subList(3, 7);
    long[] low = axes.stream().mapToLong(min).map(n -> Math.max(n, Integer.MIN_VALUE)).toArray();
    long[] high = axes.stream().mapToLong(max).map(n -> Math.min(n, Integer.MAX_VALUE)).toArray();
    if (Arrays.stream(low).allMatch(n -> n == Integer.MIN_VALUE)
        && Arrays.stream(high).allMatch(n -> n == Integer.MAX_VALUE)) {
      return null;
    }
    List<Box> boxes = new ArrayList<>();
    boolean empty = low[1] > high[1] || low[2] > high[2] || low[3] > high[3];
    for (int dimension : empty ? List.<Integer>of() : db.indexedDimensions()) {
      if (dimension >= low[0] && dimension <= high[0]) {
        boxes.add(
            Box.of(
                    (int) low[1],
                    (int) low[2],
                    (int) low[3],
                    (int) high[1],
                    (int) high[2],
                    (int) high[3])
                .inDimension(dimension));
      }
    }
    return boxes;
  }

  @Override
  public List<Long> segments() {
    return Scan.segments(db, selection);
  }

  @Override
  public int[] runLengths(long segment) {
    EditLog log = runs(segment).log();
    int[] lengths = new int[log.size()];
    Arrays.setAll(lengths, log::length);
    return lengths;
  }

  @Override
  public @Nullable Object value(long segment, int run, int step, int column) {
    Runs runs = runs(segment);
    EditLog log = runs.log();
    Limits.range("The number of a run of history", run, 0, log.size() - 1L);
    int cell = log.cell(run) + step;
    return switch (column) {
      case 0 -> log.revision(run);
      case 1 -> time(runs.stamps().get(run).time());
      case 2 -> runs.stamps().get(run).actor();
      case 3 -> (long) log.chunk(run).dimension();
      case 4 -> (long) Cells.x(log.chunk(run), cell);
      case 5 -> (long) Cells.y(log.chunk(run), cell);
      case 6 -> (long) Cells.z(log.chunk(run), cell);
      case 7 -> name(log.shownBefore(run));
      default -> name(log.shownAfter(run));
    };
  }

  private String time(long millis) {
    return times.computeIfAbsent(millis, unused -> TIME.format(Instant.ofEpochMilli(millis)));
  }

  private Runs runs(long segment) {
    Runs runs = held.get(segment);
    if (runs == null) {
      if (held.size() == SEGMENTS_HELD) {
        held.remove(held.keySet().iterator().next());
      }
      runs = scan.read(db, segment, selection);
      held.put(segment, runs);
      times.clear();
    }
    return runs;
  }

  private @Nullable String name(int storedId) {
    String name = names.get(storedId);
    if (name == null && storedId != 0) {
      throw new WorldStoreException.Damaged(
          "The journal uses block id " + storedId + ", which has no name");
    }
    return name;
  }
}

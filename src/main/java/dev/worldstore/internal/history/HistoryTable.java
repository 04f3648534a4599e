package dev.worldstore.internal.history;

import dev.worldstore.Box;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.Cells;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.journal.EditLog;
import dev.worldstore.internal.storage.BlockHistory;
import dev.worldstore.internal.storage.StorageReader;
import dev.worldstore.internal.storage.TimeText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Decodes the rows of {@code block_history} from the journal, a few segments at a time. */
public final class HistoryTable implements BlockHistory {
  /** Enough for a query that joins the view with itself. */
  private static final int SEGMENTS_HELD = 8;

  /** A segment's rows: each stands for {@code lengths[i]} edits like run {@code samples[i]}. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Page(EditLog log, int[] samples, int[] lengths) {}

  /** What a query reads of a run; the other columns are left blank. */
  private record Kind(@Nullable String actor, int dimension, int oldBlock, int newBlock) {}

  private final StorageReader db;
  private final Set<String> columns;
  private final Selection selection;
  private final Map<Integer, String> names = new HashMap<>();
  private final StampCache stamps = new StampCache();
  private final Scan scan = new Scan(stamps);
  private final Map<Long, Page> held = new LinkedHashMap<>(16, 0.75f, true);
  private final Map<Long, String> times = new HashMap<>();

  HistoryTable(StorageReader db, Needs needs, Set<String> columns) {
    this.db = db;
    this.columns = columns;
    Map<String, String> meta = db.meta();
    db.blockNames()
        .forEach((id, name) -> names.put(id, meta.getOrDefault(MetaKeys.BLOCK_ALIAS + name, name)));
    String block = needs.texts().getOrDefault("new_block", needs.texts().get("old_block"));
    selection =
        Selection.of(
            needs,
            db.head(),
            boxes(db, needs),
            block == null ? null : id -> block.equals(name(id)));
  }

  private static @Nullable List<Box> boxes(StorageReader db, Needs needs) {
    List<String> axes = COLUMNS.subList(3, 7);
    long[] low =
        axes.stream().mapToLong(needs::min).map(n -> Math.max(n, Integer.MIN_VALUE)).toArray();
    long[] high =
        axes.stream().mapToLong(needs::max).map(n -> Math.min(n, Integer.MAX_VALUE)).toArray();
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
    return page(segment).lengths;
  }

  @Override
  public @Nullable Object value(long segment, int row, int step, int column) {
    Page page = page(segment);
    Limits.range("The number of a run of history", row, 0, page.lengths.length - 1L);
    int run = page.samples[row];
    EditLog log = page.log;
    int cell = log.cell(run) + step;
    return switch (column) {
      case 0 -> log.revision(run);
      case 1 -> time(stamps.of(db, log.revision(run)).time());
      case 2 -> stamps.actor(db, log.revision(run));
      case 3 -> (long) log.chunk(run).dimension();
      case 4 -> (long) Cells.x(log.chunk(run), cell);
      case 5 -> (long) Cells.y(log.chunk(run), cell);
      case 6 -> (long) Cells.z(log.chunk(run), cell);
      case 7 -> name(log.shownBefore(run));
      default -> name(log.shownAfter(run));
    };
  }

  private String time(long millis) {
    return times.computeIfAbsent(millis, TimeText::of);
  }

  private Page page(long segment) {
    Page page = held.get(segment);
    if (page == null) {
      if (held.size() == SEGMENTS_HELD) {
        held.remove(held.keySet().iterator().next());
      }
      EditLog log = scan.select(db, segment, selection).log();
      page = FEW_VALUED.containsAll(columns) ? merged(log) : runByRun(log);
      held.put(segment, page);
      times.clear();
    }
    return page;
  }

  private static Page runByRun(EditLog log) {
    int[] runs = IntStream.range(0, log.size()).toArray();
    return new Page(log, runs, Arrays.stream(runs).map(log::length).toArray());
  }

  private Page merged(EditLog log) {
    // In a loop of its own, the processor fetches many scattered actors at once.
    String[] actors = new String[log.size()];
    if (columns.contains("actor")) {
      Arrays.setAll(actors, run -> stamps.actor(db, log.revision(run)));
    }
    boolean dimensions = columns.contains("dimension");
    boolean oldBlocks = columns.contains("old_block");
    boolean newBlocks = columns.contains("new_block");
    int[] samples = new int[log.size()];
    int[] lengths = new int[log.size()];
    Map<Kind, Integer> rowOfKind = new HashMap<>();
    int rows = 0;
    for (int run = 0; run < log.size(); run++) {
      Kind kind =
          new Kind(
              actors[run],
              dimensions ? log.chunk(run).dimension() : 0,
              oldBlocks ? log.shownBefore(run) : 0,
              newBlocks ? log.shownAfter(run) : 0);
      Integer row = rowOfKind.get(kind);
      if (row != null && lengths[row] + log.length(run) <= LONGEST_RUN) {
        lengths[row] += log.length(run);
      } else {
        rowOfKind.put(kind, rows);
        samples[rows] = run;
        lengths[rows++] = log.length(run);
      }
    }
    return new Page(log, samples, Arrays.copyOf(lengths, rows));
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

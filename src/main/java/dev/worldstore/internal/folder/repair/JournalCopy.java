package dev.worldstore.internal.folder.repair;

import static java.util.Objects.requireNonNull;

import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.journal.IndexedRows;
import dev.worldstore.internal.sqlite.SqliteInspection;
import dev.worldstore.internal.storage.Inspection;
import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.Segment;
import dev.worldstore.internal.storage.Storage;
import dev.worldstore.internal.storage.StorageWriter;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Copies the part of a journal that follows its last bad row, and builds its index afresh. */
final class JournalCopy implements Inspection.Sink {
  private static final int ROWS_A_TRANSACTION = 256;

  private final Head head;
  private final Map<Log, Long> badUpTo = new EnumMap<>(Log.class);
  private final NavigableSet<Long> rowStarts = new TreeSet<>();
  private boolean inGap;

  private JournalCopy(Head head) {
    this.head = head;
  }

  /** Copies into storage that holds the state at {@code head}, and writes the new floors. */
  static void run(SqliteInspection source, Head head, Storage target) {
    JournalCopy survey = new JournalCopy(head);
    List<Inspection.Table> tables =
        Stream.of(Inspection.Table.values()).filter(Inspection.Table::isJournal).toList();
    for (Inspection.Table table : tables) {
      survey.inGap = false;
      source.scan(table, survey);
      if (survey.inGap) {
        survey.badUpTo.put(requireNonNull(table.log()), head.revision());
      }
    }
    long history = survey.floor(head.historyFloor(), Log.DISPLACED);
    history = survey.floor(survey.floor(history, Log.ITEMS), Log.VERSIONS);
    long redo = survey.floor(head.redoFloor(), Log.REDO);
    for (Inspection.Table table : tables) {
      long floor =
          switch (table) {
            case REDO -> redo;
            case DISPLACED, ITEMS, VERSIONS -> history;
            default -> Math.min(history, redo);
          };
      for (long position = Inspection.START; position != Inspection.END; ) {
        try (StorageWriter db = target.write()) {
          position = source.scan(table, position, ROWS_A_TRANSACTION, copier(db, floor, history));
          db.putHead(db.head().withFloors(history, redo));
          db.commit();
        }
      }
    }
  }

  @Override
  public void segment(Log log, Segment segment) {
    if (inGap) {
      badUpTo.put(
          log, segment.isFirstPart() ? segment.firstRevision() - 1 : segment.lastRevision());
      inGap = false;
    }
    if (log == Log.CHANGES) {
      rowStarts.add(segment.firstRevision() - 1);
    }
  }

  @Override
  public void bad(Inspection.Table table, @Nullable Object key, String why) {
    inGap = true;
  }

  /** A raised floor is rounded up to the start of a row of changes, which has the chain hash. */
  private long floor(long old, Log own) {
    long bad = 0;
    for (Log log : List.of(Log.CHANGES, Log.EDITS, own)) {
      bad = Math.max(bad, badUpTo.getOrDefault(log, 0L));
    }
    return bad <= old ? old : Objects.requireNonNullElse(rowStarts.ceiling(bad), head.revision());
  }

  private static Inspection.Sink copier(StorageWriter db, long floor, long historyFloor) {
    return new Inspection.Sink() {
      @Override
      public void segment(Log log, Segment segment) {
        if (segment.lastRevision() > floor) {
          IndexedRows.put(db, log, segment, historyFloor);
        }
      }

      @Override
      public void bad(Inspection.Table table, @Nullable Object key, String why) {}
    };
  }
}

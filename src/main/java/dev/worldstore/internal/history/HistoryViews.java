package dev.worldstore.internal.history;

import dev.worldstore.RecordKey;
import dev.worldstore.internal.storage.BlockHistory;
import dev.worldstore.internal.storage.StorageReader;
import dev.worldstore.internal.storage.TimeText;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Decodes the journal for the views of SQL. */
public final class HistoryViews implements BlockHistory.Source {
  @Override
  public BlockHistory open(StorageReader db, BlockHistory.Needs needs, Set<String> columns) {
    return new HistoryTable(db, needs, columns);
  }

  @Override
  public Iterator<List<Object>> itemRows(StorageReader db, BlockHistory.Needs needs) {
    Map<String, String> equal = needs.texts();
    String type = equal.get("type");
    String id = equal.get("id");
    return RecordScan.moves(
            RecordScan.Reads.in(db),
            Selection.of(needs, db.head(), null, null),
            type == null || id == null ? null : new RecordKey(type, id))
        .filter(move -> move.item().equals(equal.getOrDefault("item", move.item())))
        .map(
            move ->
                List.<Object>of(
                    move.revision(),
                    TimeText.of(move.time().toEpochMilli()),
                    move.actor(),
                    move.key().type(),
                    move.key().id(),
                    move.item(),
                    move.delta()))
        .iterator();
  }
}

package dev.worldstore.internal.maintenance;

import dev.worldstore.ChunkPos;
import dev.worldstore.internal.format.ChunkData;
import dev.worldstore.internal.format.Digests;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.StackLayout;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.journal.EffectLog;
import dev.worldstore.internal.storage.Inspection;
import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.Segment;
import dev.worldstore.internal.transfer.ContentTotals;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Checks the chunks, records and operations, and that they add up to what the head says. */
final class StateCheck implements Inspection.Sink {
  private final Inspection world;
  private final Map<Integer, String> names;
  private final boolean full;
  private final Findings findings;
  private final IndexCheck indexes;
  private final ContentTotals totals = new ContentTotals();
  private Head.Counts skipped = Head.Counts.ZERO;
  private long storedDigests;
  private long indexEntries;
  private boolean rowsSound = true;

  StateCheck(Inspection world, Map<Integer, String> names, boolean full, Findings findings) {
    this.world = world;
    this.names = names;
    this.full = full;
    this.findings = findings;
    indexes = new IndexCheck(world, findings);
    totals.begin(new TreeMap<>(), names);
  }

  void run() {
    for (Inspection.Table table : Inspection.Table.values()) {
      if (!table.isJournal()) {
        world.scan(table, this);
      }
    }
    if (!findings.hasSoundPages()) {
      indexes.nameUnreadable();
    }
    Head head = findings.head();
    if (rowsSound) {
      findings.passes(this::checkIndexEntries);
    }
    // One bad row spoils the totals, but others may be missing as well.
    if (head != null && !(rowsSound && addsUpTo(head)) && full && findings.hasSoundPages()) {
      StaleRows.name(world, names, head, findings);
    }
  }

  @Override
  public void edits(ChunkPos chunk, byte[] runs) {
    totals.edits(chunk, runs);
    if (!findings.hasSoundPages()) {
      indexes.edits(chunk, runs);
    }
  }

  @Override
  public void chunk(ChunkPos chunk, ChunkData data) {
    if (full) {
      totals.chunk(chunk, data);
    } else {
      skipped = skipped.plus(new Head.Counts(0, 0, 1, 0, 0, 0));
    }
    if (!findings.hasSoundPages()) {
      indexes.chunk(chunk, data);
    }
  }

  @Override
  public void record(StoredRecord record) {
    if (full) {
      totals.record(record);
      findings.passes(() -> checkItems(record));
    } else {
      // Working the digest out would load the JSON parser; the checksum covers the stored one.
      storedDigests += record.digest();
      skipped = skipped.plus(new Head.Counts(0, 0, 0, 1, record.attached() ? 1 : 0, 0));
    }
    for (String indexKey : Set.copyOf(record.indexKeys())) {
      indexEntries++;
      if (!world.isIndexed(record.key(), indexKey)) {
        findings.badRow(record.key(), "record_keys lacks " + indexKey + " of " + record.key());
        indexEntries = Long.MIN_VALUE;
      }
    }
    if (!findings.hasSoundPages()) {
      indexes.record(record);
    }
  }

  @Override
  public void segment(Log log, Segment segment) {
    if (full) {
      EffectLog.forEachOperation(
          segment, (operation, revision) -> totals.operation(revision, operation));
    } else {
      skipped = skipped.plus(new Head.Counts(0, 0, 0, 0, 0, segment.items()));
    }
  }

  @Override
  public void bad(Inspection.Table table, @Nullable Object key, String why) {
    rowsSound = false;
    findings.badRow(key, why);
  }

  /** A surplus entry does no harm, since every reader of that index goes on to the record. */
  private void checkItems(StoredRecord record) {
    StackLayout stacks = world.db().tracking(record.key().type()).stacks();
    for (String item : stacks == null ? Set.<String>of() : stacks.counts(record).keySet()) {
      if (!world.db().isListedAsHolder(record.key(), item)) {
        findings.badRow(record.key(), "record_items lacks " + item + " of " + record.key());
      }
    }
  }

  /** Each record's entries were found, so only a surplus is left to look for. */
  private void checkIndexEntries() {
    long[] stored = {0};
    world.forEachIndexEntry((key, indexKey) -> stored[0]++);
    if (stored[0] != indexEntries) {
      world.forEachIndexEntry(
          (key, indexKey) -> {
            StoredRecord record = world.db().record(key);
            if (record == null || !record.indexKeys().contains(indexKey)) {
              findings.badRow(key, "record_keys wrongly lists " + key + " under " + indexKey);
            }
          });
    }
  }

  private boolean addsUpTo(Head head) {
    Head.Counts found = totals.counts().plus(skipped);
    Head.Counts said = head.counts();
    boolean agrees =
        same("edited chunks", found.editedChunks(), said.editedChunks())
            && same("edits", found.edits(), said.edits())
            && same("stored chunks", found.storedChunks(), said.storedChunks())
            && same("records", found.records(), said.records())
            && same("attached records", found.attached(), said.attached())
            && same("operations", found.operations(), said.operations());
    long hash = totals.contentHash() + storedDigests;
    if (agrees
        && skipped.storedChunks() + skipped.operations() == 0
        && hash != head.mark().contentHash()) {
      findings.badRow(
          null,
          "The contents have the hash "
              + Digests.hex(hash)
              + ", and should have "
              + Digests.hex(head.mark().contentHash()));
      return false;
    }
    return agrees;
  }

  private boolean same(String what, long found, long said) {
    if (found != said) {
      findings.badRow(null, "The number of " + what + " is " + found + ", and should be " + said);
    }
    return found == said;
  }
}

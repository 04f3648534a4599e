package dev.worldstore.internal.transfer;

import dev.worldstore.ChunkPos;
import dev.worldstore.internal.format.BlockNames;
import dev.worldstore.internal.format.ChunkData;
import dev.worldstore.internal.format.Digests;
import dev.worldstore.internal.format.EditRuns;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.StoredRecord;
import java.util.Map;
import java.util.SortedMap;

/** Works out the content hash and the counts of what it receives, from scratch. */
public class ContentTotals implements ContentsSink {
  private BlockNames names = new BlockNames("The world", Map.of());
  private long hash;
  private Head.Counts counts = Head.Counts.ZERO;

  @Override
  public void begin(SortedMap<String, String> meta, Map<Integer, String> blockNames) {
    names = new BlockNames("The world", blockNames);
  }

  @Override
  public void edits(ChunkPos chunk, byte[] runs) {
    count(chunk, runs, 1);
  }

  /** Subtracts a chunk's earlier edits, if it had any, before they are replaced. */
  public void retractEdits(ChunkPos chunk, byte[] runs) {
    count(chunk, runs, -Integer.signum(runs.length));
  }

  private void count(ChunkPos chunk, byte[] runs, int sign) {
    long blocks = EditRuns.blocks(runs);
    add(
        sign * EditRuns.digest(chunk, runs, names::hash),
        new Head.Counts(sign * blocks, sign, 0, 0, 0, 0));
  }

  @Override
  public void chunk(ChunkPos chunk, ChunkData data) {
    add(data.digest(chunk, names::hash), new Head.Counts(0, 0, 1, 0, 0, 0));
  }

  @Override
  public void record(StoredRecord record) {
    add(record.computeDigest(), new Head.Counts(0, 0, 0, 1, record.attached() ? 1 : 0, 0));
  }

  @Override
  public void operation(long revision, Effect.Operation operation) {
    add(Digests.operation(counts.operations(), operation), new Head.Counts(0, 0, 0, 0, 0, 1));
  }

  public long contentHash() {
    return hash;
  }

  public Head.Counts counts() {
    return counts;
  }

  private void add(long digest, Head.Counts more) {
    hash += digest;
    counts = counts.plus(more);
  }
}

package dev.worldstore.internal.transfer;

import dev.worldstore.ChunkPos;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.ChunkData;
import dev.worldstore.internal.format.Digests;
import dev.worldstore.internal.format.EditRuns;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.format.StoredRecord;
import java.util.Map;
import java.util.SortedMap;

/** Works out the content hash and the counts of what it receives, from scratch. */
public class ContentTotals implements ContentsSink {
  private final long[] nameHashes = new long[Limits.BLOCK_NAMES + 1];
  private Map<Integer, String> names = Map.of();
  private long hash;
  private Head.Counts counts = Head.Counts.ZERO;

  @Override
  public void begin(SortedMap<String, String> meta, Map<Integer, String> blockNames) {
    names = blockNames;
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
    long blocks = 0;
    for (int i = 0; i < EditRuns.count(runs); i++) {
      blocks += EditRuns.length(EditRuns.run(runs, i));
    }
    add(
        sign * EditRuns.digest(chunk, runs, this::nameHash),
        new Head.Counts(sign * blocks, sign, 0, 0, 0, 0));
  }

  @Override
  public void chunk(ChunkPos chunk, ChunkData data) {
    add(data.digest(chunk, this::nameHash), new Head.Counts(0, 0, 1, 0, 0, 0));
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

  private long nameHash(int id) {
    if (nameHashes[id] == 0) {
      String name = names.get(id);
      if (name == null) {
        throw new WorldStoreException.Damaged(
            "The world uses block id " + id + ", which has no name");
      }
      nameHashes[id] = Digests.text(name);
    }
    return nameHashes[id];
  }
}

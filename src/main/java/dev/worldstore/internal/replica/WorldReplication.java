package dev.worldstore.internal.replica;

import dev.worldstore.Replication;
import dev.worldstore.internal.engine.BlockTable;
import dev.worldstore.internal.engine.WorldReader;
import dev.worldstore.internal.engine.queue.Access;
import dev.worldstore.internal.util.Deadline;
import org.jspecify.annotations.Nullable;

/** Both sides of one world's replication. */
public final class WorldReplication implements Replication {
  private final Access access;
  private final WorldReader reader;
  private final BlockTable blocks;
  private final OwnIdentity identity;
  private final @Nullable ReplicaSide replica;
  private final SaveSignal saves;

  public WorldReplication(
      Access access,
      WorldReader reader,
      BlockTable blocks,
      OwnIdentity identity,
      @Nullable ReplicaSide replica) {
    this.access = access;
    this.reader = reader;
    this.blocks = blocks;
    this.identity = identity;
    this.replica = replica;
    saves = new SaveSignal(access.isWritable());
  }

  @Override
  public Feed subscribe(byte[] hello) {
    Hello decoded = Wire.untrusted(() -> Hello.decode(hello));
    access.requireOpen();
    reader.refresh();
    return new SourceFeed(access, reader, blocks, saves, identity, decoded);
  }

  @Override
  public boolean isReplica() {
    return replica != null && !replica.isPromoted();
  }

  @Override
  public Replica replica() {
    if (replica == null || replica.isPromoted()) {
      throw ReplicaSide.noReplica(access.slot());
    }
    return replica;
  }

  /** Wakes the feeds that wait for a new revision. */
  public void batchSaved() {
    saves.signal();
  }

  /** Drops a half-received message, once a frame that is being applied is done. */
  public void close(Deadline deadline) {
    if (replica != null) {
      replica.close(deadline);
    }
  }
}

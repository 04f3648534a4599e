package dev.worldstore.internal.replica;

import dev.worldstore.Replication;
import dev.worldstore.internal.engine.Engine;
import dev.worldstore.internal.engine.WorldState;
import dev.worldstore.internal.format.MetaKeys;
import org.jspecify.annotations.Nullable;

/** Both sides of one world's replication. Nothing is started until one is used. */
public final class WorldReplication implements Replication {
  private final Engine engine;
  private final @Nullable ReplicaSide replica;
  private @Nullable SaveSignal saves;
  private @Nullable Long fingerprint;

  /** Has a replica refuse the game's commits from the start. */
  public WorldReplication(Engine engine) {
    this.engine = engine;
    WorldState world = engine.state();
    boolean follows =
        world.settings().replica() || world.metadata().get(MetaKeys.REPLICA_OF) != null;
    replica = follows ? new ReplicaSide(engine, this::identity) : null;
  }

  @Override
  public Feed subscribe(byte[] hello) {
    Hello decoded = Wire.untrusted(() -> Hello.decode(hello));
    engine.open().refresh();
    return new SourceFeed(engine, saves(), identity(), decoded);
  }

  @Override
  public boolean isReplica() {
    return replica != null && !replica.isPromoted();
  }

  @Override
  public Replica replica() {
    if (replica == null || replica.isPromoted()) {
      throw ReplicaSide.noReplica(engine);
    }
    return replica;
  }

  private synchronized SaveSignal saves() {
    if (saves == null) {
      saves = SaveSignal.of(engine);
    }
    return saves;
  }

  private synchronized Identity identity() {
    if (fingerprint == null) {
      fingerprint = Identity.fingerprint(engine.state());
    }
    return Identity.of(engine.state(), fingerprint);
  }
}

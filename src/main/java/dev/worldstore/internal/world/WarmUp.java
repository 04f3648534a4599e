package dev.worldstore.internal.world;

import dev.worldstore.ChunkPos;
import dev.worldstore.RecordKey;
import dev.worldstore.internal.engine.Background;
import dev.worldstore.internal.engine.ChunkResolver;
import dev.worldstore.internal.engine.ChunkState;
import dev.worldstore.internal.engine.SavedChunks;
import dev.worldstore.internal.engine.View;
import dev.worldstore.internal.engine.WorldState;
import dev.worldstore.internal.engine.queue.Batch;
import dev.worldstore.internal.engine.queue.Mutation;
import dev.worldstore.internal.format.Head;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.LoggerFactory;

/**
 * Goes through edits and reads in the background when a JVM opens its first world, so that no tick
 * waits for their classes or for HikariCP's. It changes nothing, and leaves nothing in the cache.
 */
final class WarmUp {
  private static final AtomicBoolean STARTED = new AtomicBoolean();

  private WarmUp() {}

  static void once(WorldState world) {
    if (!STARTED.getAndSet(true)) {
      Background.run(() -> run(world));
    }
  }

  private static void run(WorldState world) {
    ChunkPos chunk = ChunkPos.of(0, 0, 0);
    ChunkState[] saved = new ChunkState[1];
    try (View view = new View(world)) {
      SavedChunks.fill(
          view.db(),
          view.savedRevision(),
          new Head.Counts(1, 1, 1, 0, 0, 0),
          List.of(chunk),
          saved);
      Mutation removal = new Mutation(true);
      removal.blocks().set(0, 0, 0, 0, 0);
      RecordKey key = new RecordKey("", "");
      removal.write(key, view.db().record(key));
      Batch batch = removal.asBatch();
      // A removal asks the game's terrain nothing.
      new ChunkResolver(world.terrain(), world.blocks(), ChunkResolver.Observer.NONE)
          .apply(chunk, saved[0], batch, 0, batch.writesIn(chunk, 0));
    } catch (RuntimeException e) {
      LoggerFactory.getLogger("dev.worldstore")
          .debug("Warming up failed; a real read will say why", e);
    }
  }
}

package dev.worldstore.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.RecordType;
import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.queue.Access;
import dev.worldstore.internal.engine.queue.Batch;
import dev.worldstore.internal.engine.queue.Mode;
import dev.worldstore.internal.engine.queue.WriteQueue;
import dev.worldstore.internal.util.Deadline;
import dev.worldstore.internal.world.Inside;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DurabilityTest {
  private static final Duration TIMEOUT = Duration.ofMillis(600);

  @Test
  void flushOutwaitsItsTimeoutWhileOneBatchGetsFurther_unlessThatFails(@TempDir Path saves) {
    try (World world = Worlds.open(saves)) {
      Runnable resume = Worlds.stall(world);
      WriteQueue queue = Inside.of(world).queue();
      Durability durability = new Durability(new Access("w", Mode.READ_WRITE), queue, TIMEOUT);
      world.change("a").put(RecordType.bytes("blob", 1), "b", new byte[1]).commit();
      Batch batch = queue.pending().batches().get(0);
      try {
        CompletableFuture<Void> flush = CompletableFuture.runAsync(durability::flush);
        Deadline late = Deadline.after(TIMEOUT.plusMillis(200));
        while (!late.hasPassed()) {
          batch.madeProgress();
          assertThat(Deadline.after(Duration.ofMillis(5)).await(flush)).isFalse();
        }
        durability.failed(new IllegalStateException("The disk is full"));
        while (!Deadline.after(Duration.ofMillis(5)).await(flush)) {
          batch.madeProgress();
        }
        assertThatThrownBy(flush::join).hasCauseInstanceOf(WorldStoreException.Unsaved.class);
      } finally {
        resume.run();
      }
    }
  }
}

package dev.worldstore.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.World;
import dev.worldstore.internal.engine.Writer;
import dev.worldstore.internal.world.Inside;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WalBoundTest {
  @TempDir Path saves;

  @Test
  void transactionsBetweenBatches_areCheckpointedToo() {
    try (World world = Worlds.open(saves)) {
      Writer writer = Inside.of(world).writer();
      for (int step = 0; step < 30; step++) {
        String megabyte = Character.toString('A' + step).repeat(1 << 20);
        writer
            .update(
                (db, head) -> {
                  db.putMeta("game:filler", megabyte);
                  return head;
                })
            .join();
      }
      assertThat(Path.of(Worlds.database(saves) + "-wal").toFile().length()).isLessThan(20 << 20);
      assertThat(world.stats().walBytes()).isGreaterThan(15 << 20);
    }
  }
}

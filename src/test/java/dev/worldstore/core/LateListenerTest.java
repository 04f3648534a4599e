package dev.worldstore.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.World;
import dev.worldstore.WorldListener;
import dev.worldstore.WorldStatus;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LateListenerTest {
  @TempDir Path saves;

  @Test
  void aListenerHearsFromWhenItIsAddedUntilItIsRemoved() {
    try (World world = Worlds.open(saves)) {
      Statuses removed = new Statuses();
      Statuses kept = new Statuses();
      world.addListener(Runnable::run, removed);
      world.addListener(Runnable::run, kept);
      world.removeListener(removed);

      Runnable resume = Worlds.stall(world);
      world.change("a").setBlock(0, 0, 0, world.blockId("stone")).commit();
      try {
        Worlds.eventually(() -> !kept.heard.isEmpty());
      } finally {
        resume.run();
      }
      Worlds.eventually(() -> kept.heard.contains(WorldStatus.SAVED));

      assertThat(kept.heard).doesNotContain(WorldStatus.LOADING);
      assertThat(removed.heard).isEmpty();
    }
  }

  private static final class Statuses implements WorldListener {
    final List<WorldStatus> heard = new CopyOnWriteArrayList<>();

    @Override
    public void onStatus(WorldStatus status) {
      heard.add(status);
    }
  }
}

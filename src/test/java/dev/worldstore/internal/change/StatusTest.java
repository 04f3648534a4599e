package dev.worldstore.internal.change;

import static dev.worldstore.WorldStatus.FAILED;
import static dev.worldstore.WorldStatus.FALLING_BEHIND;
import static dev.worldstore.WorldStatus.LOADING;
import static dev.worldstore.WorldStatus.RECOVERED;
import static dev.worldstore.WorldStatus.SAVED;
import static dev.worldstore.WorldStatus.SAVING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Property;
import dev.worldstore.World;
import dev.worldstore.WorldListener;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldStatus;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StatusTest {
  @TempDir Path saves;

  @Test
  void aStatus_doesNotFlicker() {
    StatusFilter filter = new StatusFilter();
    BiFunction<WorldStatus, Integer, WorldStatus> at =
        (actual, millis) -> filter.next(actual, millis * 1_000_000L);
    assertThat(at.apply(SAVING, 0)).isEqualTo(SAVING);
    assertThat(at.apply(SAVED, 499)).isEqualTo(SAVING);
    assertThat(at.apply(FALLING_BEHIND, 500)).isEqualTo(FALLING_BEHIND);
    assertThat(at.apply(FAILED, 501)).isEqualTo(FAILED);
    assertThat(at.apply(SAVED, 1000)).isEqualTo(FAILED);
    assertThat(at.apply(SAVED, 1001)).isEqualTo(RECOVERED);
    assertThat(at.apply(SAVED, 3000)).isEqualTo(RECOVERED);
    assertThat(at.apply(SAVED, 3001)).isEqualTo(SAVED);
  }

  @Test
  @Tag("slow")
  void aListener_hearsOfAFailureAndTheRecovery_whateverOtherListenersDo() throws SQLException {
    List<WorldStatus> heard = new CopyOnWriteArrayList<>();
    CompletableFuture<Void> released = new CompletableFuture<>();
    WorldOptions options =
        WorldOptions.defaults()
            .withQueueBytes(64 << 10)
            .withListener(Runnable::run, onStatus(status -> released.join()))
            .withListener(
                Runnable::run,
                onStatus(
                    status -> {
                      heard.add(status);
                      throw new IllegalStateException("a bug in the game");
                    }));
    try (World world = Worlds.open(saves, options)) {
      Runnable resume = Worlds.stall(world);
      while (world.change("a").set(Property.GAME_MODE, "x".repeat(500)).tryCommit().isPresent()) {
        assertThat(world.stats().durableRevision()).isZero();
      }
      Worlds.eventually(() -> heard.contains(FALLING_BEHIND));
      try (Connection other = Worlds.connect(Worlds.database(saves));
          Statement sql = other.createStatement()) {
        sql.execute("BEGIN IMMEDIATE");
        resume.run();
        Worlds.eventually(() -> heard.contains(FAILED));
        assertThat(world.status()).isEqualTo(FAILED);
      }
      Worlds.eventually(() -> heard.lastIndexOf(SAVED) > heard.indexOf(FAILED));
      assertThat(heard)
          .startsWith(LOADING, SAVED)
          .containsSubsequence(FALLING_BEHIND, FAILED, RECOVERED, SAVED);
      assertThat(world.stats().queuedChanges()).isZero();
    } finally {
      released.complete(null);
    }
  }

  private static WorldListener onStatus(Consumer<WorldStatus> action) {
    return new WorldListener() {
      @Override
      public void onStatus(WorldStatus status) {
        action.accept(status);
      }
    };
  }
}

package dev.worldstore.lab;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.History;
import dev.worldstore.Saves;
import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TimeLimitTest {
  private final TimeLimit patient = new TimeLimit(Duration.ofHours(1));
  private World world;

  @BeforeEach
  void open(@TempDir Path saves) {
    Village.ruined(saves, "bob");
    world = Saves.in(saves).openReadOnly("w");
  }

  @AfterEach
  void close() {
    world.close();
  }

  @Test
  void endsASearchThatNeverFindsAnything() {
    assertThatThrownBy(() -> new TimeLimit(Duration.ZERO).run(world, this::search))
        .isInstanceOf(HttpError.class)
        .hasMessageContaining("smaller area");
  }

  @Test
  void endsWorkWhenTheLabStops() {
    assertThatThrownBy(
            () ->
                patient.run(
                    world,
                    () -> {
                      patient.expire();
                      return search();
                    }))
        .isInstanceOf(HttpError.class);
  }

  @Test
  void leavesTimelyWorkItsAnswersAndFailures() {
    assertThatThrownBy(() -> patient.run(world, () -> world.history().timeOf(99)))
        .isInstanceOf(WorldStoreException.NotFound.class);
    patient.expire();
    assertThat(patient.run(world, () -> world.history().timeOf(1))).isEqualTo(Village.NOON);
  }

  private boolean search() {
    History.Filter nobody = History.Filter.all().by("nobody");
    Worlds.eventually(() -> world.history().previewRollback(nobody).restored() > 0);
    return true;
  }
}

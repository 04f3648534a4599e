package dev.worldstore.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.Position;
import dev.worldstore.Property;
import dev.worldstore.Saves;
import dev.worldstore.Seed;
import dev.worldstore.Slot;
import dev.worldstore.World;
import dev.worldstore.WorldInfo;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldStoreException;
import dev.worldstore.testing.ManualClock;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("contract")
class MetadataTest {
  private static final Property<Long> TIME_OF_DAY = Property.ofLong("time_of_day");

  @TempDir Path saves;

  @ParameterizedTest
  @CsvSource({
    "42, 42, 42",
    "' -7 ', -7, -7",
    "-9223372036854775808, -9223372036854775808, -2147483648",
    // The published 64-bit FNV-1a values of "a" and "foobar": af63dc4c8601ec8c and
    // 85944171f73967e8.
    "a, -5808556873153909620, 694300864",
    "foobar, -8821353812377114648, 1923950233"
  })
  void aSeed_hasStableValues(String text, long value, int value32) {
    assertThat(Seed.parse(text).value()).isEqualTo(value);
    assertThat(Seed.parse(text).value32()).isEqualTo(value32);
    assertThat(Seed.parse(text).text()).isEqualTo(text);
  }

  @Test
  void aSeed_isTheSameHoweverItsAccentsAreTyped() {
    assertThat(Seed.parse("caf" + (char) 0xe9)).isEqualTo(Seed.parse("cafe" + (char) 0x301));
    assertThat(Seed.parse("9223372036854775808").value()).isNotIn(Long.MIN_VALUE, Long.MAX_VALUE);
    assertThatThrownBy(() -> Seed.parse(" ")).isInstanceOf(WorldStoreException.Invalid.class);
  }

  @Test
  void metadata_survivesAndAbsentIsNotZero() {
    ManualClock clock = new ManualClock();
    Instant created = clock.instant();
    WorldOptions options = WorldOptions.defaults().withClock(clock);
    Position spawn = new Position(-1, 0.1, 64, -1e9);
    try (World world = Worlds.open(saves, options)) {
      assertThat(world.get(TIME_OF_DAY)).isEmpty();
      assertThat(world.info().displayName()).isEqualTo("w");
      clock.advance(Duration.ofMinutes(1));
      world
          .change("a")
          .set(Property.DISPLAY_NAME, "Мой мир'; --")
          .set(Property.SPAWN, spawn)
          .set(TIME_OF_DAY, 0L)
          .set(Property.ofDouble("rain"), -0.0)
          .set(Property.GAME_MODE, "survival")
          .unset(Property.GAME_MODE)
          .commit();
      assertThat(world.get(TIME_OF_DAY)).contains(0L);
      world.flush();
      clock.advance(Duration.ofMinutes(2));
    }
    clock.advance(Duration.ofDays(1));
    try (World world = Worlds.open(saves, options)) {
      clock.advance(Duration.ofMinutes(4));
      assertThat(world.revision()).isEqualTo(1);
      assertThat(
              Worlds.rows(
                  world,
                  "SELECT value FROM world_info WHERE key IN ('seed', 'generator', 'generator_version', 'revision') ORDER BY key"))
          .containsExactly("hills", "1", "1", "hello");
    }
    WorldInfo info = Worlds.saves(saves).list().get(0).info().orElseThrow();
    assertThat(info.displayName()).isEqualTo("Мой мир'; --");
    assertThat(info.spec()).isEqualTo(Worlds.SPEC);
    assertThat(info.get(Property.SPAWN)).contains(spawn);
    assertThat(info.get(TIME_OF_DAY)).contains(0L);
    assertThat(info.get(Property.ofDouble("rain"))).contains(-0.0);
    assertThat(info.get(Property.GAME_MODE)).isEmpty();
    assertThat(info.created()).isEqualTo(created);
    assertThat(info.lastSaved()).isEqualTo(created.plusSeconds(60));
    assertThat(info.lastPlayed()).isEqualTo(clock.instant());
    assertThat(info.playTime()).isEqualTo(Duration.ofMinutes(7));
    assertThatThrownBy(() -> info.get(Property.ofBoolean("rain")))
        .hasMessageContaining("game:rain");
  }

  @Test
  void aReadOnlyWorld_followsTheGame() {
    try (World game = Worlds.open(saves);
        World follower = Worlds.saves(saves).openReadOnly("w")) {
      assertThat(follower.getBlock(1, 1, 1)).isEqualTo(World.NO_BLOCK);
      int askedEarly = follower.blockId("gold");
      game.change("a")
          .setBlock(0, 1, 1, game.blockId("iron"))
          .setBlock(1, 1, 1, game.blockId("gold"))
          .set(TIME_OF_DAY, 5L)
          .commit();
      game.flush();
      assertThat(follower.getBlock(1, 1, 1)).isEqualTo(askedEarly);
      assertThat(follower.blockName(follower.getBlock(0, 1, 1))).isEqualTo("iron");
      assertThat(follower.get(TIME_OF_DAY)).contains(5L);
      assertThat(follower.revision()).isEqualTo(1);
      assertThatThrownBy(() -> follower.change("a").set(TIME_OF_DAY, 6L).commit())
          .isInstanceOf(WorldStoreException.ReadOnly.class);
    }
  }

  @Test
  void propertiesOfOneNameAndKind_areOne(@TempDir Path folder) {
    Position home = new Position(-1, 0.1, 64, -3e7);
    try (World own = Worlds.open(folder)) {
      own.change("a").set(Property.ofPosition("home"), home).commit();
    }
    Saves slots = Worlds.saves(folder);
    Slot slot = slots.list().get(0);
    try (World own = slots.open(slot.id(), slot.info().orElseThrow().spec())) {
      assertThat(own.get(Property.ofPosition("home"))).contains(home);
    }
    assertThat(Property.ofLong("n"))
        .isEqualTo(Property.ofLong("n"))
        .isNotEqualTo(Property.ofText("n"));
  }
}

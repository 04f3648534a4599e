package dev.worldstore.care;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Saves;
import dev.worldstore.SlotCare;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.util.Folders;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Damages copies of three worlds at random. Whatever then passes verify, or is repaired, must hold
 * exactly the changes 1..n, and a shortfall must have been reported with its size. The killed world
 * has been idle for two seconds, so it may lose nothing.
 *
 * <p>{@code -Dworldstore.damages=2000} makes it the long proof, and {@code -Dworldstore.seed}
 * chooses other damages.
 */
class RandomDamageTest {
  private static final int DAMAGES = Integer.getInteger("worldstore.damages", 24);
  private static final long SEED = Long.getLong("worldstore.seed", 1);
  private static final List<String> WORLDS = List.of("closed", "killed", "no backups");

  private enum Damage {
    FLIPPED_BITS,
    ZEROED_PAGE,
    TRUNCATION,
    DELETED_WAL,
    DELETED_DATABASE
  }

  private enum End {
    HARMLESS,
    REPAIRED,
    REPAIRED_WITH_LOSS,
    NOTHING_TO_RECOVER_FROM
  }

  @TempDir Path folder;
  private final Story story = new Story(7);

  @Test
  void noDamagePassesWithWrongContentsOrAnUnreportedLoss() throws Exception {
    makeWorlds();
    List<String> failures = new ArrayList<>();
    Map<String, Map<End, Integer>> counts = new TreeMap<>();
    Map<End, Integer> total = new EnumMap<>(End.class);
    for (int i = 0; i < DAMAGES; i++) {
      SplittableRandom random = new SplittableRandom(SEED * 1_000_000 + i);
      String world = WORLDS.get(i % WORLDS.size());
      Damage damage = Damage.values()[i / WORLDS.size() % (world.equals("killed") ? 5 : 3)];
      Path saves = Harm.copy(folder.resolve(world), folder.resolve("trial"));
      try {
        inflict(damage, saves, random);
        End end = outcome(saves);
        assertThat(end == End.REPAIRED_WITH_LOSS && !world.equals("no backups"))
            .as("a change that was older than two seconds is lost")
            .isFalse();
        counts
            .computeIfAbsent(world + ", " + damage, key -> new EnumMap<>(End.class))
            .merge(end, 1, Integer::sum);
        total.merge(end, 1, Integer::sum);
      } catch (RuntimeException | AssertionError e) {
        failures.add("Seed " + SEED + ", damage " + i + " (" + world + ", " + damage + "): " + e);
      }
      Folders.deleteTree(saves);
    }
    counts.forEach((key, ends) -> System.out.println(key + ": " + ends));
    System.out.println(DAMAGES + " damages: " + total);
    assertThat(failures).isEmpty();
    assertThat(total).containsKey(End.REPAIRED);
  }

  private void makeWorlds() throws IOException, InterruptedException {
    Path saves = folder.resolve("closed");
    WorldOptions options = Story.options(WorldOptions.defaults());
    try (World world = Worlds.open(saves, options)) {
      story.play(world, 560);
    }
    try (World world = Worlds.open(saves, options)) {
      story.play(world, 100);
      Thread.sleep(2000);
      Harm.copy(saves, folder.resolve("killed"));
    }
    Folders.deleteTree(Harm.copy(saves, folder.resolve("no backups")).resolve("w/backups"));
  }

  private static void inflict(Damage damage, Path saves, SplittableRandom random)
      throws IOException {
    Path wal = saves.resolve("w/world.db-wal");
    Path file = Files.exists(wal) && random.nextBoolean() ? wal : Worlds.database(saves);
    long size = Files.size(file);
    switch (damage) {
      case FLIPPED_BITS -> {
        for (int left = 1 + random.nextInt(3); left > 0; left--) {
          Harm.flip(file, random.nextLong(size * 8));
        }
      }
      case ZEROED_PAGE -> Harm.zero(file, 1 + random.nextLong(size / Harm.PAGE));
      case TRUNCATION -> Harm.truncate(file, random.nextLong(size));
      case DELETED_WAL -> Files.delete(wal);
      case DELETED_DATABASE -> {
        Files.delete(wal);
        Files.delete(Worlds.database(saves));
      }
    }
  }

  private End outcome(Path saves) {
    SlotCare care = Saves.in(saves).care("w");
    boolean hadFile = Files.exists(Worlds.database(saves));
    SlotCare.Result result;
    try {
      if (isSound(care)) {
        // A game must also be able to go on from it.
        try (World world = Worlds.open(saves, Story.options(strict()))) {
          assertThat(world.revision()).isEqualTo(story.revision());
          story.check(world);
          world.change("next").setBlock(1, 1, 1, world.blockId("new")).commit();
        }
        return End.HARMLESS;
      }
      result = care.repair();
    } catch (WorldStoreException.Damaged e) {
      assertThat(e).hasMessageContaining("nothing to recover from");
      assertThat(saves.resolve("w/backups")).doesNotExist();
      return End.NOTHING_TO_RECOVER_FROM;
    }
    assertThat(story.check(saves)).isEqualTo(result.revision());
    long lost = story.revision() - result.revision();
    assertThat(result.lostRevisions()).isEqualTo(lost);
    String floor;
    try (World world = Saves.in(saves).openReadOnly("w")) {
      floor = Worlds.rows(world, "SELECT history_floor FROM head").get(0);
    }
    boolean lossless = lost == 0 && floor.equals("0");
    assertThat(result.isLossless()).isEqualTo(lossless);
    assertThat(result.summary().contains("No change was lost")).isEqualTo(lossless);
    assertThat(result.summary().contains("Lost: " + lost + " change")).isEqualTo(lost > 0);
    assertThat(result.summary().contains("the history up to revision " + floor))
        .isEqualTo(!floor.equals("0"));
    assertThat(Files.exists(result.setAside().orElseThrow().resolve("world.db")))
        .isEqualTo(hadFile);
    return lost == 0 ? End.REPAIRED : End.REPAIRED_WITH_LOSS;
  }

  private static WorldOptions strict() {
    return WorldOptions.defaults().withAutoRepair(false).withBackups(false);
  }

  private static boolean isSound(SlotCare care) {
    try {
      return care.verify().isSound();
    } catch (WorldStoreException.UnsupportedFormat looksForeign) {
      return false;
    }
  }
}

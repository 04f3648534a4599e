package dev.worldstore.care;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.Change;
import dev.worldstore.Player;
import dev.worldstore.Property;
import dev.worldstore.RecordType;
import dev.worldstore.Saves;
import dev.worldstore.SlotCare;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldStoreException;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A backup does not decode what an earlier one has, and must find damage there all the same. */
class LaterBackupsTest {
  private static final WorldOptions OPTIONS = WorldOptions.defaults().withBackups(false);
  private static final RecordType<byte[]> NOISE = RecordType.bytes("noise", 1);
  private static final Property<Long> EARLY = Property.ofLong("early");
  private static final Property<Long> LATE = Property.ofLong("late");
  private static final Property<Long> PASSING = Property.ofLong("passing");

  /** The rows that start in the second thousand revisions, long before the first backup. */
  private static final String OLD = " >> 20 BETWEEN 1100 AND 1900";

  @TempDir static Path original;
  @TempDir Path saves;

  @BeforeAll
  static void playAroundABackup() {
    try (World world = Worlds.open(original, OPTIONS)) {
      world.change("a").set(EARLY, 1L).setBlock(0, 9, 0, world.blockId("gold")).commit();
      world.change("a").setBlock(0, 9, 0, world.blockId("stone")).commit();
      play(world, 5000);
      world.care().backup();
      world.change("a").set(LATE, 1L).commit();
      play(world, 1500);
    }
  }

  private static void play(World world, int changes) {
    Random random = new Random(world.revision());
    for (int i = 1; i <= changes; i++) {
      Change change = world.change("p" + i % 3);
      for (int edits = 0; edits < 12; edits++) {
        change.setBlock(random.nextInt(500), 0, random.nextInt(500), world.blockId("b" + i % 5));
      }
      byte[] noise = new byte[200];
      random.nextBytes(noise);
      change.put(NOISE, "n", noise);
      change.put(Player.TYPE, "p", Player.NEW.withItem(0, Player.Item.of("coal", 1 + i % 50)));
      change.commit();
      if (i % 250 == 0) {
        world.flush();
      }
    }
  }

  @BeforeEach
  void copy() throws IOException {
    Harm.copy(original.resolve("w"), saves.resolve("w"));
    assertThat(saves.resolve("w/backup.checked")).isNotEmptyFile();
  }

  private SlotCare care() {
    return Saves.in(saves).care("w");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "checksum | UPDATE journal_edits SET items = 1 WHERE id" + OLD,
        "checksum | UPDATE journal_redo SET items = 1 WHERE id" + OLD,
        "chain is broken | DELETE FROM journal_redo WHERE id" + OLD,
        "chain is broken | DELETE FROM journal_edits WHERE id"
            + OLD
            + "; DELETE FROM journal_cells WHERE segment"
            + OLD,
        "journal is whole up to | DELETE FROM journal_changes WHERE id" + OLD,
        "journal_cells | UPDATE journal_cells SET chunks = 1 WHERE segment" + OLD,
        "journal_cells | DELETE FROM journal_cells WHERE segment" + OLD,
        "journal_cells | UPDATE journal_cells SET segment = segment + (1 << 60) WHERE segment"
            + OLD,
        "journal_keys | DELETE FROM journal_keys WHERE segment" + OLD,
        "game:early | DELETE FROM meta WHERE key = 'game:early'",
        "game:late | DELETE FROM meta WHERE key = 'game:late'"
      })
  void damageReplacesNoBackup(String named, String sql) throws Exception {
    Worlds.byHand(Worlds.database(saves), sql);

    for (int attempt = 0; attempt < 2; attempt++) {
      assertThatThrownBy(() -> care().backup())
          .isInstanceOf(WorldStoreException.Damaged.class)
          .hasMessageContaining(named);
    }
    assertThat(care().backups()).hasSize(1);
  }

  @Test
  void aSoundWorldIsBackedUpAfterARemovalARestoreAndDamageToTheDigests() throws IOException {
    try (World world = Worlds.open(saves, OPTIONS)) {
      world.change("a").set(PASSING, 1L).commit();
      play(world, 1100);
      world.care().backup();
      world.change("a").unset(PASSING).commit();
      play(world, 1100);
      world.care().backup();
    }
    care().restore(3000);
    care().backup();
    Files.writeString(saves.resolve("w/backup.checked"), "damaged");
    care().restore(care().backup().name());

    assertThat(care().verify().revision()).hasValue(3000);
    assertThat(care().verify().problems()).isEmpty();
  }

  @Test
  void afterARestore_theNextBackupTrustsNoEarlierOne() {
    care().restore(3000);
    assertThat(saves.resolve("w/backup.checked")).doesNotExist();
  }

  @Test
  void aBackupWithoutItsRedoHasNoFreePagesAndStillGivesThemBack() {
    care().restore(care().backup().name());

    try (World world = Worlds.open(saves, OPTIONS)) {
      assertThat(
              Worlds.rows(
                  world,
                  "SELECT *, (SELECT count(*) FROM journal_redo)"
                      + " FROM pragma_auto_vacuum, pragma_freelist_count"))
          .containsExactly("2|0|0");
    }
  }
}

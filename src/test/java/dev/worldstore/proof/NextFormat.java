package dev.worldstore.proof;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Saves;
import dev.worldstore.World;
import dev.worldstore.testing.LaterRelease;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiConsumer;

/** Opens a copy of the game's world in a later release, so that faults can meet a migration. */
final class NextFormat {
  static final String SLOT = "old";

  private static final String SCRIPT =
      """
      CREATE TABLE sizes (bytes INTEGER, data BLOB) STRICT;
      INSERT INTO sizes SELECT length(data), data FROM edit_rows;
      ALTER TABLE chunk_rows ADD COLUMN size INTEGER;
      UPDATE chunk_rows SET size = length(data);
      """;

  /** Runs in the later release: opens the slot, which migrates it, and checks it if given notes. */
  public static final class Opener implements BiConsumer<Path, String> {
    @Override
    public void accept(Path saves, String notes) {
      try (World world = Saves.in(saves).open(SLOT, Game.OPTIONS)) {
        if (!notes.isEmpty()) {
          assertThat(Worlds.rows(world, "SELECT count(*) > 0 FROM sizes")).containsExactly("1");
          Checker.checkContents(world, Promises.of(notes), Script.hasJsonPlayer(world));
          assertThat(world.care().verify().problems()).isEmpty();
        }
      }
    }
  }

  private NextFormat() {}

  @SuppressWarnings("unchecked") // The class is the one above.
  static void open(Path saves, String notes) {
    try {
      Object opener =
          LaterRelease.with(List.of(SCRIPT))
              .loadClass(Opener.class.getName())
              .getConstructor()
              .newInstance();
      ((BiConsumer<Path, String>) opener).accept(saves, notes);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("The later release cannot be loaded", e);
    }
  }
}

package dev.worldstore.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.Player;
import dev.worldstore.Position;
import dev.worldstore.RecordType;
import dev.worldstore.Saves;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldStoreException;
import dev.worldstore.testing.Worlds;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Imports of files in which someone has moved a record by hand. */
@Tag("contract")
class EditedPositionsTest {
  record Mob(double height) {}

  private static final RecordType<Mob> MOBS =
      RecordType.json("mob", 1, Mob.class).withPosition(mob -> Position.of(0, mob.height(), 0));
  private static final WorldOptions PLAIN = WorldOptions.defaults();
  private static final String POSITIONS = "SELECT id, y FROM records ORDER BY id";

  @TempDir Path folder;
  private Saves saves;
  private String json;

  @BeforeEach
  void export() throws IOException {
    saves = Worlds.saves(folder);
    try (World world = Worlds.open(folder)) {
      world
          .change("server")
          .put(Player.TYPE, "alice", Player.NEW.withPosition(Position.of(-0.0, -500, 0)))
          .put(MOBS, "cow", new Mob(7))
          .commit();
      json = exported(world);
    }
  }

  private static String exported(World world) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    world.exportJson(out);
    return out.toString(UTF_8);
  }

  private void read(String edited, WorldOptions options) throws IOException {
    saves.importJson("edited", new ByteArrayInputStream(edited.getBytes(UTF_8)), options);
  }

  @Test
  void aPlayerMovedInOnePlaceIsRefusedByName_andInBothIsMoved() throws IOException {
    assertThatThrownBy(() -> read(json.replaceFirst("-500.0", "70"), PLAIN))
        .isInstanceOf(WorldStoreException.Invalid.class)
        .hasMessageContainingAll("records[1]", "player 'alice'", "70.0", "-500.0");

    read(json.replace("-500.0", "70"), PLAIN);
    try (World world = saves.open("edited")) {
      assertThat(Worlds.rows(world, "SELECT y FROM players")).containsExactly("70.0");
      assertThat(world.get(Player.TYPE, "alice").orElseThrow().position().y()).isEqualTo(70);
    }
  }

  @Test
  void aGamesOwnRecordIsRefusedIfItsTypeIsGiven_andElseFollowsItsValue() throws IOException {
    String edited = json.replace("\"height\":7.0", "\"height\":90");
    WorldOptions game = PLAIN.withRecordTypes(MOBS);
    assertThatThrownBy(() -> read(edited, game)).hasMessageContainingAll("mob 'cow'", "90.0");

    read(edited, PLAIN);
    long revision;
    try (World world = saves.open("edited", game)) {
      assertThat(Worlds.rows(world, POSITIONS)).containsExactly("alice|-500.0", "cow|90.0");
      assertThat(exported(world)).doesNotContain("edited:mob");
      Worlds.assertConsistent(world);
      revision = world.revision();
    }
    try (World world = saves.open("edited", game)) {
      assertThat(world.revision()).isEqualTo(revision);
    }
  }

  @Test
  void anUneditedExportIsTakenAsItIs() throws IOException {
    read(json, PLAIN.withRecordTypes(MOBS.withPosition(mob -> Position.of(1, 2, 3))));
    try (World world = saves.open("edited")) {
      assertThat(exported(world)).isEqualTo(json);
    }
  }
}

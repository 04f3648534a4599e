package dev.worldstore.upgrade;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.BlockPos;
import dev.worldstore.RecordKey;
import dev.worldstore.RecordType;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldStoreException;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("contract")
class MoveRecordsTest {
  record Mob(String kind, String name, String modData) {}

  record Wolf(String kind, String called) {}

  record Collar(String wearer) {}

  private static final RecordType<Mob> MOBS = RecordType.json("mob", 1, Mob.class);
  private static final RecordType<Wolf> WOLVES =
      RecordType.json("wolf", 2, Wolf.class)
          .withUpgrade(1, json -> json.put("called", json.remove("name")))
          .withUniqueIndex("called", Wolf::called);
  private static final RecordType<Collar> COLLARS =
      RecordType.json("collar", 1, Collar.class).withParent(collar -> MOBS.key(collar.wearer()));

  @TempDir Path saves;

  @Test
  void aSplitMovesTheChosenRecordsWithTheirUnknownFieldsBlocksAndChildren() {
    BlockPos den = BlockPos.of(1, 2, 3);
    try (World world = Worlds.open(saves)) {
      world
          .change("a")
          .put(MOBS, "1", new Mob("wolf", "Rex", "enchanted"))
          .put(MOBS, "2", new Mob("cow", "Daisy", ""))
          .attach(MOBS, den, new Mob("wolf", "Cub", ""))
          .put(COLLARS, "red", new Collar("1"))
          .commit();
    }
    try (World world = Worlds.open(saves)) {
      assertThat(world.moveRecords("mob", WOLVES, json -> "wolf".equals(json.get("kind"))))
          .isEqualTo(2);
      assertThat(world.moveRecords("mob", WOLVES, json -> "wolf".equals(json.get("kind"))))
          .isZero();

      assertThat(world.repository(MOBS).scan(null, 9)).containsOnlyKeys("2");
      assertThat(world.repository(WOLVES).find("called", "Rex")).containsOnlyKeys("1");
      assertThat(world.repository(WOLVES).attachedTo(den)).contains(new Wolf("wolf", "Cub"));
      assertThat(world.children(WOLVES.key("1"))).containsExactly(COLLARS.key("red"));
      assertThat(Worlds.rows(world, "SELECT data FROM records WHERE id = '1'").get(0))
          .contains("enchanted");
      Worlds.assertConsistent(world);
    }
  }

  @Test
  void aRecordThatCannotMoveStays_andHoldsUpNoOther() {
    try (World world = Worlds.open(saves)) {
      world
          .change("a")
          .put(MOBS, "1", new Mob("wolf", "Taken id", ""))
          .put(MOBS, "2", new Mob("wolf", "Rex", ""))
          .put(MOBS, "3", new Mob("wolf", "Free", ""))
          .put(WOLVES, "1", new Wolf("wolf", "Rex"))
          .put(COLLARS, "red", new Collar("2"))
          .commit();

      assertThatThrownBy(() -> world.moveRecords("mob", WOLVES))
          .isInstanceOf(WorldStoreException.Invalid.class)
          .hasMessageContainingAll("2 stay as they are", "wolf '1'");
      assertThat(world.repository(MOBS).scan(null, 9)).containsOnlyKeys("1", "2");
      assertThat(world.get(WOLVES, "1")).contains(new Wolf("wolf", "Rex"));
      assertThat(world.get(WOLVES, "3")).contains(new Wolf("wolf", "Free"));
      assertThat(world.children(MOBS.key("2"))).hasSize(1);
      assertThatThrownBy(() -> world.moveRecords("wolf", WOLVES)).hasMessageContaining("itself");
    }
  }

  @Test
  void aRenameKeepsATreeWhole_thoughItIsLargerThanAChange() {
    RecordType<byte[]> nodes = tree("node");
    RecordType<byte[]> parts = tree("part");
    try (World world = Worlds.open(saves, WorldOptions.defaults().withQueueBytes(64 << 10))) {
      world.change("a").put(nodes, "150", new byte[0]).commit();
      for (int i = 100; i < 200; i++) {
        if (i != 150) {
          world.change("a").put(nodes, "" + i, new byte[500]).commit();
        }
      }

      assertThat(world.moveRecords("node", parts)).isEqualTo(100);
      assertThat(world.repository(nodes).count()).isZero();
      assertThat(world.children(parts.key("150")))
          .hasSize(99)
          .allMatch(key -> key.type().equals("part"));
      assertThat(world.children(nodes.key("150"))).isEmpty();
      Worlds.assertConsistent(world);
    }
  }

  private static RecordType<byte[]> tree(String name) {
    return RecordType.bytes(name, 1)
        .withParent(bytes -> bytes.length == 0 ? null : new RecordKey(name, "150"));
  }
}

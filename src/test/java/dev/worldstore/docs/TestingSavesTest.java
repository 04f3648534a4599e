package dev.worldstore.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.worldstore.RecordType;
import dev.worldstore.Seed;
import dev.worldstore.Terrain;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldSpec;
import dev.worldstore.testkit.Fixtures;
import dev.worldstore.testkit.TestWorld;
import dev.worldstore.testkit.WorldExtension;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Runs docs/testing-saves.md, and checks the output that it shows. */
class TestingSavesTest {
  record OldBag(Map<String, Integer> items) {}

  static final RecordType<OldBag> OLD_BAGS = RecordType.json("bag", 1, OldBag.class);
  static final Terrain PLAINS = (dimension, x, y, z) -> y < 8 ? 1 : 0;
  static final WorldSpec SPEC = WorldSpec.of(Seed.parse("hello"), "land", 1);
  static final WorldOptions RELEASE_1 =
      WorldOptions.defaults()
          .withBlocks(List.of("air", "grass", "wood"))
          .withGenerator("land", 1)
          .withTerrain(PLAINS)
          .withRecordTypes(OLD_BAGS);

  @RegisterExtension static WorldExtension worlds = new WorldExtension(SPEC, RELEASE_1);

  @Test
  void aBagSurvivesAFailedSave(TestWorld test, World world) {
    test.failNextSave();
    world.change("alice").put(OLD_BAGS, "alice", new OldBag(Map.of("apple", 3))).commit();
    world.flush();

    assertTrue(world.stats().failedBatches() > 0);
    assertTrue(test.reopen().get(OLD_BAGS, "alice").isPresent());
  }

  record Stack(String item, int count) {}

  record Bag(List<Stack> stacks) {}

  static void itemsToStacks(Map<String, Object> json) {
    List<Object> stacks = new ArrayList<>();
    Map<?, ?> items = (Map<?, ?>) json.remove("items");
    items.forEach((item, count) -> stacks.add(Map.of("item", item, "count", count)));
    json.put("stacks", stacks);
  }

  @Test
  void threeReleases(TestWorld test, @TempDir Path folder) throws IOException {
    World world = test.world();
    world
        .change("alice")
        .setBlock(3, 8, 3, world.blockId("wood"))
        .put(OLD_BAGS, "alice", new OldBag(Map.of("apple", 3)))
        .commit();
    test.freeze(Fixtures.in(folder, RELEASE_1), "1.0");

    Fixtures.in(folder, RELEASE_1).check();

    RecordType<Bag> bags = RecordType.json("bag", 2, Bag.class);
    WorldOptions renamed =
        WorldOptions.defaults()
            .withBlocks(List.of("air", "grass", "oak_log"))
            .withBlockRename("wood", "oak_log")
            .withGenerator("land", 1)
            .withTerrain(PLAINS);

    assertThePageShowsTheFailure(Fixtures.in(folder, renamed.withRecordTypes(bags)));

    bags = bags.withUpgrade(1, json -> itemsToStacks(json));
    WorldOptions release2 = renamed.withRecordTypes(bags);

    assertThePageShowsTheFailure(Fixtures.in(folder, release2));

    Fixtures.in(folder, release2).accept();
    world = test.reopen(SPEC, release2);
    world.change("bob").put(bags, "bob", new Bag(List.of(new Stack("axe", 1)))).commit();
    test.freeze(Fixtures.in(folder, release2), "2.0");

    Terrain mountains = (dimension, x, y, z) -> y < 8 + Math.floorMod(x, 40) ? 1 : 0;
    WorldOptions newLand = release2.withGenerator("land", 2).withTerrain(mountains);

    assertThePageShowsTheFailure(Fixtures.in(folder, newLand));

    WorldOptions release3 = newLand.withGeneratorUpgrade("land", 1, 1, opening -> PLAINS);
    world = test.reopen(WorldSpec.of(SPEC.seed(), "land", 2), release3);

    assertEquals("oak_log", world.blockName(world.getBlock(3, 8, 3)));
    assertEquals("air", world.blockName(world.getBlock(20, 12, 3))); // near the build: as before
    assertEquals("grass", world.blockName(world.getBlock(100, 12, 3))); // far away: mountains

    assertThat(catchThrowable(Fixtures.in(folder, release3)::check))
        .hasMessageContainingAll("generator_version: 1 -> 2", "blocks: 27 differences")
        .hasMessageNotContainingAny("ground", "edit ", "records");

    Fixtures fixtures = Fixtures.in(folder, release3);
    fixtures.accept();
    test.freeze(fixtures, "3.0");
    fixtures.check();

    fixtures.withUnknownBlocks("pipes:pipe").withUnknownRecordTypes("pipes:pump").check();

    assertThat(fixtures.releases()).containsExactly("1.0", "2.0", "3.0");
  }

  private static void assertThePageShowsTheFailure(Fixtures fixtures) throws IOException {
    Throwable failure = catchThrowable(fixtures::check);
    assertThat(failure).isInstanceOf(AssertionError.class);
    assertThat(Files.readString(Path.of("docs/testing-saves.md"))).contains(failure.getMessage());
  }
}

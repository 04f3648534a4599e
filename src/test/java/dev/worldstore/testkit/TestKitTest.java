package dev.worldstore.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.RecordType;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldStoreException;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@ExtendWith(WorldExtension.class)
class TestKitTest {
  record Purse(int coins) {}

  record Renamed(int money) {}

  private static final RecordType<Purse> PURSES = RecordType.json("purse", 1, Purse.class);
  private static final WorldOptions PLAIN = WorldOptions.defaults();
  private static final WorldOptions GAME = PLAIN.withRecordTypes(PURSES);
  private static final List<Path> USED = new CopyOnWriteArrayList<>();

  @TempDir Path folder;

  @BeforeEach
  void eachWorldIsFresh(World world, TestWorld test) {
    assertThat(world).isSameAs(test.world());
    assertThat(world.revision()).isZero();
    world
        .change("al")
        .setBlock(0, 0, 0, world.blockId("gold"))
        .put(PURSES, "al", new Purse(9))
        .commit();
    USED.add(test.folder());
  }

  @AfterAll
  static void nothingIsLeft() {
    assertThat(USED).doesNotHaveDuplicates().noneMatch(slot -> Files.exists(slot.getParent()));
  }

  @Test
  void failingSavesKeepTheirChangesUntilAllowed(TestWorld test, World world) {
    test.failSaves();
    world.change("al").put(PURSES, "al", new Purse(1)).commit();
    Worlds.eventually(() -> world.stats().failedBatches() >= 2);
    assertThat(world.stats().durableRevision()).isOne();
    test.allowSaves();
    assertThat(test.reopen().get(PURSES, "al")).contains(new Purse(1));
  }

  @ParameterizedTest
  @EnumSource(TestWorld.Damage.class)
  void damageIsReal(TestWorld.Damage damage, TestWorld test) {
    test.damage(damage);
    assertThatThrownBy(
            () -> {
              try (World world = test.saves().openReadOnly("test")) {
                world.get(PURSES, "al");
              }
            })
        .isInstanceOf(WorldStoreException.Damaged.class);
  }

  @Test
  void aFixtureIsFrozenOnceAndNeverTouched(TestWorld test) throws IOException {
    Fixtures fixtures = Fixtures.in(folder, GAME);
    assertThatThrownBy(fixtures::check).hasMessageContaining("No release is frozen");
    test.freeze(fixtures, "1.0");
    byte[] frozen = Files.readAllBytes(folder.resolve("1.0/world.db"));

    assertThatThrownBy(() -> test.freeze(fixtures, "1.0"))
        .isInstanceOf(WorldStoreException.AlreadyExists.class);
    assertThatThrownBy(() -> test.freeze(fixtures, "../x")).hasMessageContaining("is no release");
    fixtures.check();
    Fixtures.in(folder, PLAIN.withBlockRename("gold", "brass")).accept();

    assertThatThrownBy(fixtures::check).hasMessageContaining("edit 0,0,0: brass -> gold");
    assertThat(folder.resolve("1.0/world.db")).hasBinaryContent(frozen);
    assertThat(folder.resolve("1.0").toFile().list()).hasSize(2);
    assertThat(test.saves().list()).hasSize(1);
  }

  @Test
  void itCatchesWhatAGameChangedWithoutSayingSo(TestWorld test) {
    WorldOptions released = PLAIN.withBlocks(List.of("air", "sand")).withTerrain((d, x, y, z) -> 0);
    test.freeze(Fixtures.in(folder, released), "1.0");
    WorldOptions today =
        released
            .withRecordTypes(RecordType.json("purse", 1, Renamed.class))
            .withTerrain((d, x, y, z) -> y == 15 ? 1 : 0);

    assertThatThrownBy(Fixtures.in(folder, today)::check)
        .isInstanceOf(AssertionError.class)
        .hasMessageContainingAll(
            "Fixture 1.0",
            "ground 0,15,0 to 15,15,15: air -> sand",
            "purse 'al' data.money: (none) -> 0");
  }

  @Test
  void aFailureCannotBeAccepted(TestWorld test) {
    test.freeze(Fixtures.in(folder, PLAIN), "1.0");
    Fixtures noStep =
        Fixtures.in(folder, PLAIN.withRecordTypes(RecordType.json("purse", 2, Purse.class)));

    assertThatThrownBy(noStep::accept).hasMessageContainingAll("purse 'al'", "no upgrade step");
    assertThatThrownBy(Fixtures.in(folder, PLAIN.withGenerator("test", 2))::check)
        .hasMessageContaining("generator version '1', not '2'");
    Fixtures.in(folder, GAME).check();
  }

  @Test
  void aForgottenBlockFailsUntilItIsRenamedOrAcceptedByName(TestWorld test, World world) {
    world.change("al").setBlock(1, 0, 0, world.blockId("stairs[facing=e]")).commit();
    test.freeze(Fixtures.in(folder, GAME), "1.0");
    Fixtures today = Fixtures.in(folder, GAME.withBlocks(List.of("gold", "oak_stairs[facing=e]")));
    today.accept();

    assertThatThrownBy(today::check).hasMessageContainingAll("stairs[facing=e]", "withBlockRename");
    assertThatThrownBy(today.withUnknownBlocks("stairs[facing=w]", "stair")::check)
        .hasMessageContaining("stairs[facing=e]");
    today.withUnknownBlocks("stairs").check();
    today.withUnknownBlocks("stairs[facing=e]").check();
  }

  @Test
  void aForgottenRecordTypeFailsUntilItIsAcceptedByName(TestWorld test, World world) {
    world.change("al").put(RecordType.bytes("pet", 1), "rex", new byte[1]).commit();
    Fixtures today = Fixtures.in(folder, PLAIN);
    test.freeze(today, "1.0");

    assertThatThrownBy(today::check).hasMessageContaining("does not register: pet, purse.");
    assertThatThrownBy(today.withUnknownRecordTypes("pet")::check)
        .hasMessageContaining("does not register: purse.");
    today.withUnknownRecordTypes("pet").withUnknownRecordTypes("purse").check();
  }
}

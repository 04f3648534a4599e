package dev.worldstore.internal.history;

import static dev.worldstore.History.RollbackOption.FORCE;
import static dev.worldstore.History.RollbackOption.ITEMS;
import static dev.worldstore.internal.history.Crates.TYPE;
import static dev.worldstore.internal.history.Crates.crate;
import static dev.worldstore.internal.history.Crates.gems;
import static dev.worldstore.internal.history.Crates.player;
import static dev.worldstore.internal.history.Crates.rollBack;
import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import dev.worldstore.Change;
import dev.worldstore.History;
import dev.worldstore.History.Filter;
import dev.worldstore.Player;
import dev.worldstore.RecordHistory.Reason;
import dev.worldstore.RecordHistory.Shortfall;
import dev.worldstore.RecordKey;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rollbacks of items in which chests come or go with their blocks. */
@Tag("contract")
class ChestRollbackTest {
  private static final Filter BY_EVE = Filter.all().by("eve");
  private static final BlockPos AT = BlockPos.of(1, 200, 3);
  private static final BlockPos OTHER = BlockPos.of(99, 200, 3);
  private static final RecordKey CHEST = TYPE.key("@0:1,200,3");
  private static final RecordKey OTHER_CHEST = TYPE.key("@0:99,200,3");
  private static final RecordKey EVE = Player.TYPE.key("eve");
  private static final String FULL = "@0:1,200,3|50";

  private World world;

  @BeforeEach
  void aliceHasAChestOf50(@TempDir Path saves) {
    world = Worlds.open(saves);
    set("alice", AT, "chest").attach(TYPE, AT, crate(50)).commit();
  }

  @AfterEach
  void close() {
    world.close();
  }

  private Change set(String actor, BlockPos at, String block) {
    return world.change(actor).fill(Box.of(at), world.blockId(block));
  }

  private Change breaks(String actor, int taken) {
    return set(actor, AT, "air").put(Player.TYPE, actor, player(taken));
  }

  private History.Rollback force(Filter filter) {
    return world.history().rollback(filter, "admin", ITEMS, FORCE);
  }

  private void undoLast() {
    rollBack(world, Filter.all().revisions(world.revision(), world.revision()));
  }

  @Test
  void aBrokenChestComesBackWithoutDoublingWhatWasTaken() {
    breaks("eve", 40).commit();
    History.Rollback done = rollBack(world, BY_EVE.at(AT));

    assertThat(done.restored()).isEqualTo(1);
    assertThat(done.revisions()).containsExactly(3L);
    assertThat(gems(world)).containsExactly(FULL);
    undoLast();
    assertThat(gems(world)).containsExactly("eve|40");
    assertThat(rollBack(world, BY_EVE).shortfalls()).isEmpty();
    assertThat(gems(world)).containsExactly(FULL);
  }

  @Test
  void itsStacksComeBackInTheirOrder() {
    Crates.Pile gems = new Crates.Pile("gem", 20, "");
    Crates.Crate sorted = new Crates.Crate("", List.of(gems, new Crates.Pile("ore", 1, ""), gems));
    world.change("alice").attach(TYPE, AT, sorted).commit();
    breaks("eve", 30).commit();
    rollBack(world, BY_EVE);

    assertThat(world.get(TYPE, CHEST.id())).contains(sorted);
  }

  @Test
  void forceAfterGoneTakesTheItemsFromThoseWhoHaveThem() {
    world.change("setup").put(TYPE, "c", crate(5)).commit();
    breaks("eve", 40).commit();
    world.change("eve").put(TYPE, "c", crate(0)).put(Player.TYPE, "mule", player(5)).commit();
    world
        .change("eve")
        .put(Player.TYPE, "eve", player(30))
        .put(Player.TYPE, "bob", player(10))
        .commit();
    set("bob", AT, "stone").commit();

    assertThat(rollBack(world, BY_EVE).shortfalls())
        .contains(new Shortfall(Reason.GONE, CHEST, "gem", 40));
    assertThat(force(BY_EVE).shortfalls()).isEmpty();
    assertThat(gems(world)).containsExactly(FULL, "c|5");
  }

  @Test
  void alsoWhereOneChangeRobbedTwoChests() {
    world.change("setup").put(TYPE, "c", crate(5)).commit();
    breaks("eve", 55).put(TYPE, "c", crate(0)).commit();
    set("bob", AT, "stone").commit();

    assertThat(rollBack(world, BY_EVE).itemsReturned()).isEqualTo(5);
    assertThat(force(BY_EVE).itemsReturned()).isEqualTo(50);
    assertThat(gems(world)).containsExactly(FULL, "c|5");
  }

  @Test
  void forceOverAnothersBreakTakesBackWhatHeGot() {
    set("eve", AT, "trapped_chest").attach(TYPE, AT, crate(50)).commit();
    breaks("bob", 50).commit();
    force(BY_EVE);

    assertThat(gems(world)).containsExactly(FULL);
  }

  @Test
  void aGainThatWasSavedBeforeTheBreakIsTakenBack() {
    world.change("eve").put(Player.TYPE, "eve", player(40)).commit();
    set("eve", AT, "air").commit();

    assertThat(rollBack(world, BY_EVE).itemsReturned()).isEqualTo(40);
    assertThat(gems(world)).containsExactly(FULL);
  }

  @Test
  void soAreTwoSuchGainsInARow() {
    world.change("setup").put(TYPE, "c", crate(5)).commit();
    world.change("eve").put(Player.TYPE, "mule", player(5)).commit();
    world.change("eve").put(TYPE, "c", crate(0)).commit();
    world.change("alice").attach(TYPE, AT, crate(51)).commit();
    world.change("eve").put(Player.TYPE, "eve", player(40)).commit();
    set("eve", AT, "air").commit();

    assertThat(rollBack(world, BY_EVE).shortfalls()).isEmpty();
    assertThat(gems(world)).containsExactly("@0:1,200,3|51", "c|5");
  }

  @Test
  void whatAChangeOutsideTheFilterPickedUpStaysOutOfTheChest() {
    set("eve", AT, "air").commit();
    world.change("autosave").put(Player.TYPE, "bob", player(40)).commit();
    Instant later = Instant.now().plus(Duration.ofMinutes(11));
    world.change("miner", later).put(Player.TYPE, "miner", player(7)).commit();

    assertThat(rollBack(world, BY_EVE).shortfalls())
        .containsExactly(new Shortfall(Reason.PICKED_UP, Player.TYPE.key("bob"), "gem", 40));
    assertThat(gems(world)).containsExactly("@0:1,200,3|10", "bob|40", "miner|7");
  }

  @Test
  void twoBlastsAreRolledBackOneAfterTheOther() {
    set("alice", OTHER, "chest").attach(TYPE, OTHER, crate(9)).commit();
    set("eve", AT, "air").commit();
    set("mallory", OTHER, "air").commit();
    rollBack(world, BY_EVE);
    rollBack(world, Filter.all().by("mallory"));

    assertThat(gems(world)).containsExactly(FULL, "@0:99,200,3|9");
  }

  @Test
  void whatWasDestroyedComesBackOnlyOnce() {
    set("eve", AT, "air").commit();
    long first = rollBack(world, BY_EVE).revisions().get(0);
    world
        .change("alice")
        .attach(TYPE, AT, crate(30))
        .put(Player.TYPE, "alice", player(20))
        .commit();
    rollBack(world, Filter.all().revisions(first, first));
    rollBack(world, BY_EVE);

    assertThat(gems(world)).containsExactly("@0:1,200,3|30", "alice|20");
  }

  @Test
  void afterARollbackOfBlocksAloneTheThiefGivesUpHerCopy() {
    breaks("eve", 40).commit();
    assertThat(world.history().rollback(BY_EVE, "admin").leftItemMoves()).isTrue();

    assertThat(rollBack(world, BY_EVE).shortfalls()).isEmpty();
    assertThat(gems(world)).containsExactly(FULL);
  }

  @Test
  void aChestWithTheItemsOfOthersStaysUnlessForced() {
    set("eve", OTHER, "chest").attach(TYPE, OTHER, crate(3)).commit();
    world.change("eve").attach(TYPE, AT, crate(40)).attach(TYPE, OTHER, crate(13)).commit();
    world.change("bob").attach(TYPE, AT, crate(35)).attach(TYPE, OTHER, crate(18)).commit();
    History.Rollback gentle = rollBack(world, BY_EVE);

    assertThat(gentle.kept()).isEqualTo(1);
    assertThat(gentle.keptByActor()).isEqualTo(Map.of("bob", 1L));
    assertThat(gems(world)).containsExactly("@0:1,200,3|45", "@0:99,200,3|8");
    assertThat(force(BY_EVE).shortfalls())
        .containsExactly(new Shortfall(Reason.REMOVED, OTHER_CHEST, "gem", 8));
    assertThat(gems(world)).containsExactly("@0:1,200,3|45");
    undoLast();
    assertThat(gems(world)).containsExactly("@0:1,200,3|45", "@0:99,200,3|8");
  }

  @Test
  void aRollbackOfBlocksAloneSparesThemToo() {
    set("eve", OTHER, "chest").attach(TYPE, OTHER, crate(0)).commit();
    world.change("bob").attach(TYPE, AT, crate(45)).attach(TYPE, OTHER, crate(5)).commit();

    assertThat(world.history().rollback(BY_EVE, "admin").keptByActor()).containsOnlyKeys("bob");
    assertThat(gems(world)).contains("@0:99,200,3|5");
    assertThat(world.history().rollback(BY_EVE, "admin", FORCE).shortfalls())
        .containsExactly(new Shortfall(Reason.REMOVED, OTHER_CHEST, "gem", 5));
  }

  @Test
  @Tag("slow")
  void whenTheBlocksExceedOneChangeTheChestsGoWithTheItems(@TempDir Path other) {
    world.close();
    world = Worlds.open(other, WorldOptions.defaults().withQueueBytes(1 << 20));
    set("alice", AT, "chest").attach(TYPE, AT, crate(50)).commit();
    breaks("eve", 40).commit();
    for (int y = 0; y < 16; y++) {
      world.change("eve").fill(Box.of(64, y, 0, 127, y, 63), world.blockId("lava")).commit();
    }
    History.Rollback done = rollBack(world, BY_EVE);

    assertThat(done.revisions()).hasSizeGreaterThan(1);
    assertThat(done.restored()).isEqualTo(64 * 64 * 16 + 1);
    assertThat(gems(world)).containsExactly(FULL);
  }

  @Test
  void aChestGoesWithWhatItsMakerConjuredIntoIt() {
    set("eve", OTHER, "chest").attach(TYPE, OTHER, crate(3)).commit();

    assertThat(rollBack(world, BY_EVE).shortfalls())
        .containsExactly(new Shortfall(Reason.REMOVED, OTHER_CHEST, "gem", 3));
    assertThat(gems(world)).containsExactly(FULL);
  }

  private void holds(String actor, int gems) {
    world.change(actor).put(Player.TYPE, actor, player(gems)).commit();
  }

  private void eveStashesHerLoot() {
    world.change("eve").put(Player.TYPE, "eve", player(0)).put(TYPE, "d", crate(50)).commit();
  }

  @Test
  void whatTheThiefAteDoesNotExplainHerLoot() {
    world.change("setup").put(Player.TYPE, "eve", player(5)).commit();
    holds("eve", 0);
    holds("eve", 50);
    set("eve", AT, "air").commit();
    rollBack(world, BY_EVE);

    assertThat(gems(world)).containsExactly(FULL);
  }

  @Test
  void lootThatWasUsedUpAtOnceDoesNotComeBack() {
    set("eve", AT, "air").commit();
    holds("bob", 0);
    holds("alice", 0);
    holds("eve", 50);
    holds("eve", 0);

    assertThat(rollBack(world, BY_EVE).shortfalls())
        .contains(new Shortfall(Reason.SPENT, EVE, "gem", 50));
    assertThat(gems(world)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"eve", "autosave"})
  void whatMayLieInsideAnItemThatTheBreakerGotStaysOutOfTheChest(String saver) {
    set("eve", AT, "air").commit();
    world
        .change(saver)
        .put(Player.TYPE, "eve", Player.NEW.withItem(0, new Player.Item("box", 1, "50 gems")))
        .commit();

    assertThat(rollBack(world, BY_EVE).shortfalls())
        .contains(new Shortfall(Reason.PICKED_UP, EVE, "gem", 50));
    assertThat(gems(world)).isEmpty();
  }

  @Test
  void aPlainItemThatTheBreakerGotHoldsNothing() {
    set("eve", AT, "air").commit();
    Player digger = Player.NEW.withItem(0, Player.Item.of("dirt", 1));
    world.change("eve").put(Player.TYPE, "eve", digger).commit();

    assertThat(rollBack(world, BY_EVE).shortfalls())
        .containsExactly(new Shortfall(Reason.NO_SOURCE, EVE, "dirt", 1));
    assertThat(gems(world)).containsExactly(FULL);
  }

  @Test
  void whatSheMinedAndBuiltWithEarlierIsNotTheChests() {
    holds("eve", 50);
    holds("eve", 0);
    Instant later = Instant.now().plus(Duration.ofHours(4));
    world.change("eve", later).fill(Box.of(AT), world.blockId("air")).commit();

    assertThat(rollBack(world, BY_EVE).shortfalls()).isEmpty();
    assertThat(gems(world)).containsExactly(FULL);
  }

  @Test
  void norIsWhatSheMinedAMonthLater() {
    set("eve", AT, "air").commit();
    Instant later = Instant.now().plus(Duration.ofDays(30));
    world.change("eve", later).put(Player.TYPE, "eve", player(20)).commit();
    rollBack(world, BY_EVE);

    assertThat(gems(world)).containsExactly(FULL, "eve|20");
  }

  @Test
  void whatSheTookBeforeTheBreakWasNotAlsoPickedUp() {
    world.change("eve").attach(TYPE, AT, crate(20)).commit();
    holds("eve", 30);
    set("eve", AT, "air").commit();

    assertThat(rollBack(world, BY_EVE).shortfalls()).isEmpty();
    assertThat(gems(world)).containsExactly(FULL);
  }

  @ParameterizedTest(name = "after a rollback of blocks alone: {0}")
  @ValueSource(booleans = {false, true})
  void aRepeatedRollbackLeavesWhatSheMinedSince(boolean copied) {
    if (copied) {
      set("eve", AT, "air").commit();
      world.history().rollback(BY_EVE, "admin");
    } else {
      world.change("eve").attach(TYPE, AT, crate(20)).commit();
    }
    set("eve", OTHER, "lava").commit();
    rollBack(world, BY_EVE);
    holds("eve", 20);
    rollBack(world, BY_EVE);

    assertThat(gems(world)).containsExactly(copied ? FULL : "@0:1,200,3|20", "eve|20");
  }

  @ParameterizedTest(name = "in two changes: {0}")
  @ValueSource(booleans = {false, true})
  void aWiderRollbackPaysWhatANarrowOneCouldNot(boolean split) {
    (split ? set("eve", AT, "air") : breaks("eve", 50)).commit();
    holds("eve", 50);
    eveStashesHerLoot();
    rollBack(world, BY_EVE.at(AT));
    assertThat(gems(world)).containsExactly("d|50");

    rollBack(world, BY_EVE);
    assertThat(gems(world)).containsExactly(FULL);
    undoLast();
    assertThat(gems(world)).containsExactly("d|50");
    rollBack(world, BY_EVE);
    assertThat(gems(world)).containsExactly(FULL);
  }

  @Test
  void whatWasStolenFromTheThiefGoesHomeButNotWhatSheEarnedSince() {
    breaks("eve", 50).commit();
    world
        .change("mallory")
        .put(Player.TYPE, "eve", player(0))
        .put(Player.TYPE, "mallory", player(50))
        .commit();
    rollBack(world, BY_EVE);
    holds("eve", 7);
    world
        .change("mallory")
        .put(Player.TYPE, "eve", player(0))
        .put(Player.TYPE, "mallory", player(57))
        .commit();
    rollBack(world, Filter.all().by("mallory"));

    assertThat(gems(world)).containsExactly(FULL, "eve|7");
  }

  @Test
  void forceAfterAPaymentIntoANewChestTakesNothingTwice() {
    world.change("setup").put(Player.TYPE, "eve", player(60)).commit();
    breaks("eve", 100).commit();
    set("alice", AT, "chest").attach(TYPE, AT, crate(0)).commit();
    rollBack(world, BY_EVE);
    force(BY_EVE);

    assertThat(gems(world)).containsExactly(FULL, "eve|60");
  }

  @Test
  void givingUpACopyCanBeUndoneButMakesNoSecondCopy() {
    breaks("eve", 40).commit();
    world.history().rollback(BY_EVE, "admin");
    rollBack(world, BY_EVE);
    undoLast();
    assertThat(gems(world)).containsExactly(FULL, "eve|40");
    undoLast();
    assertThat(gems(world)).containsExactly(FULL);
    undoLast();
    assertThat(gems(world)).containsExactly(FULL, "eve|40");

    long again = rollBack(world, BY_EVE).revisions().get(0);
    rollBack(world, Filter.all().revisions(again, again));
    long givenBack = world.revision();
    world.change("eve").put(Player.TYPE, "eve", player(0)).put(TYPE, "d", crate(40)).commit();
    rollBack(world, Filter.all().revisions(givenBack, givenBack));
    rollBack(world, Filter.all().revisions(again, again));
    assertThat(gems(world)).containsExactly(FULL, "d|40");
  }

  @Test
  void aChestIsFullAgainAfterItsReturnWasUndoneWithoutItems() {
    breaks("eve", 40).commit();
    long done = rollBack(world, BY_EVE).revisions().get(0);
    world.history().rollback(Filter.all().revisions(done, done), "admin");
    rollBack(world, BY_EVE);

    assertThat(gems(world)).containsExactly(FULL);
  }

  @Test
  void aRollbackOfBlocksAloneReportsWhatAReplacedChestHeld() {
    set("eve", AT, "air").commit();
    List<Crates.Pile> piles =
        List.of(new Crates.Pile("diamond", 64, ""), new Crates.Pile("gem", 53, ""));
    set("bob", AT, "chest").attach(TYPE, AT, new Crates.Crate("", piles)).commit();

    assertThat(world.history().rollback(BY_EVE, "admin", FORCE).shortfalls())
        .containsExactly(
            new Shortfall(Reason.REMOVED, CHEST, "diamond", 64),
            new Shortfall(Reason.REMOVED, CHEST, "gem", 3));
  }

  @Test
  void aDepositDoesNotMatchAFilterByBlock() {
    world.change("bob").attach(TYPE, AT, crate(55)).commit();

    assertThat(world.history().rollback(Filter.all().ofBlock("chest"), "admin").keptByActor())
        .containsOnlyKeys("bob");
    assertThat(gems(world)).containsExactly("@0:1,200,3|55");
  }

  @Test
  void onlyMovesInItsBoxCountAsLeftByARollbackOfBlocksAlone() {
    world.change("eve").attach(TYPE, AT, crate(20)).put(Player.TYPE, "eve", player(30)).commit();

    assertThat(world.history().previewRollback(BY_EVE.at(AT)).leftItemMoves()).isTrue();
    assertThat(world.history().previewRollback(BY_EVE.at(OTHER)).leftItemMoves()).isFalse();
  }
}

package dev.worldstore.operations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.worldstore.Change;
import dev.worldstore.Operation;
import dev.worldstore.OperationType;
import dev.worldstore.Operations;
import dev.worldstore.Saves;
import dev.worldstore.Seed;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldSpec;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.queue.Mutation;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.world.Inside;
import dev.worldstore.testing.Feeds;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("contract")
class OperationsTest {
  private static final OperationType WIDE =
      OperationType.of(1, "dig").withDouble("x", -1e6, 1e6).withDouble("n", -1e6, 1e6);
  private static final OperationType NARROW =
      OperationType.of(1, "dig")
          .withFloat("x", -10, 10)
          .withInt("n", 0, 5)
          .withBounds((spec, dig) -> dig.getFloat("x") != 7);

  @TempDir Path folder;

  private World open(OperationType... types) {
    return Worlds.open(folder, WorldOptions.defaults().withOperationTypes(types));
  }

  private static long record(World world, OperationType type, double... values) {
    Change change = world.change("a");
    change.addOperation(type, values);
    return change.commit();
  }

  private static List<Operation> log(World world) {
    List<Operation> log = new ArrayList<>();
    world.operations().replay(() -> {}, log::add);
    return log;
  }

  @Test
  void brushGame_hasTheSameGridAfterLoadingAnotherWorldAndThisOneAgain() throws IOException {
    Saves saves = Worlds.saves(folder);
    BrushGame game = new BrushGame();
    int played;
    String saved;
    try (World world = saves.create("one", Worlds.SPEC, BrushGame.OPTIONS)) {
      game.load(world);
      game.play(world, 1, 500);
      played = game.hash();
      saved = world.contentHash();
    }
    try (World other =
        saves.create("other", WorldSpec.of(Seed.of(2), "hills", 1), BrushGame.OPTIONS)) {
      game.load(other);
      game.play(other, 2, 20);
      assertThat(game.hash()).isNotEqualTo(played);
    }
    try (World world = saves.open("one", BrushGame.OPTIONS)) {
      Operations.Report report = game.load(world);
      assertThat(game.hash()).isEqualTo(played);
      assertThat(report.operations()).isEqualTo(500);
      assertThat(report.duration()).isPositive();
      assertThat(world.revision()).as("loading records nothing").isEqualTo(500);
      assertThat(world.contentHash()).isEqualTo(saved);
      world.exportJson(folder.resolve("one.json"));
    }
    saves.importJson("again", folder.resolve("one.json"));
    try (World imported = saves.openReadOnly("again", BrushGame.OPTIONS)) {
      BrushGame fresh = new BrushGame();
      fresh.load(imported);
      assertThat(fresh.hash()).isEqualTo(played);
    }
  }

  @Test
  void record_returnsAndSavesTheClampedValues() {
    try (World world = open(NARROW)) {
      Change change = world.change("a");
      double[] values = {0.1, 2.6};
      List<Operation> recorded =
          List.of(
              change.addOperation(NARROW, values),
              change.addOperation(NARROW, -1e300, 99),
              change.addOperation(NARROW, -0.0, -0.0));
      values[0] = 5;
      change.commit();
      assertThat(recorded)
          .map(Operation::toString)
          .containsExactly("dig(x=0.1, n=3)", "dig(x=-10.0, n=5)", "dig(x=-0.0, n=0)");
      assertThat(recorded.get(0).getDouble("x")).isEqualTo((double) 0.1f);
      assertThat(log(world)).isEqualTo(recorded).map(Operation::revision).containsOnly(1L);
    }
  }

  @Test
  void record_refusesWhatALoadWouldReject_andLeavesTheChangeAsItWas() {
    try (World world = open(NARROW)) {
      Change change = world.change("a");
      assertThatThrownBy(() -> change.addOperation(NARROW, Double.NaN, 1))
          .hasMessageContaining("x is NaN");
      assertThatThrownBy(() -> change.addOperation(NARROW, 7, 1))
          .hasMessageContaining("out of bounds");
      assertThatThrownBy(() -> change.addOperation(NARROW, 1))
          .hasMessageContaining("no value for n");
      assertThatThrownBy(() -> change.addOperation(NARROW, 1, 2, 3))
          .hasMessageContaining("3 values");
      assertThatThrownBy(() -> change.addOperation(WIDE, 1, 2))
          .hasMessageContaining("another type");
      assertThatThrownBy(() -> change.addOperation(BrushGame.SMOOTH, 1))
          .isInstanceOf(WorldStoreException.Invalid.class)
          .hasMessageContaining("not registered");
      assertThat(change.commit()).isZero();
    }
  }

  @Test
  void definitions_refuseMistakes() {
    assertThatThrownBy(
            () -> WorldOptions.defaults().withOperationTypes(WIDE).withOperationTypes(NARROW))
        .hasMessageContaining("one code");
    assertThatThrownBy(() -> WIDE.withInt("x", 0, 1)).hasMessageContaining("twice");
    assertThatThrownBy(() -> WIDE.withFloat("y", 0, Float.NaN))
        .hasMessageContaining("finite range");
    assertThatThrownBy(() -> NARROW.withDefault(6))
        .hasMessageContaining("outside its range 0 to 5");
  }

  @ParameterizedTest
  @CsvSource({
    "1, 11, 1, 'x is 11.0, outside its range'",
    "1, 1, 1.5, no whole number",
    "1, 7, 1, out of bounds",
    "2, 1, 1, no operation with this code"
  })
  void replay_rejectsTheFirstBadEntry_beforeTheGameIsTouched(
      int code, double x, double n, String why) {
    OperationType second = OperationType.of(2, "gone").withDouble("x", 0, 1).withDouble("n", 0, 1);
    try (World world = open(WIDE, second)) {
      record(world, WIDE, 1, 1);
      record(world, WIDE, 2, 2);
      record(world, code == 1 ? WIDE : second, x, n);
      record(world, WIDE, 1000, 1000);
    }
    try (World world = open(NARROW)) {
      List<Object> touched = new ArrayList<>();
      var whole =
          catchThrowableOfType(
              Operations.Rejected.class,
              () -> world.operations().replay(() -> touched.add("regenerated"), touched::add));
      var tail =
          catchThrowableOfType(
              Operations.Rejected.class, () -> world.operations().replayAfter(1, touched::add));
      assertThat(List.of(whole, tail))
          .allSatisfy(
              rejected -> {
                assertThat(rejected.index()).isEqualTo(2);
                assertThat(rejected).hasMessageContainingAll("index 2", why);
              });
      assertThat(touched).isEmpty();
      assertThat(record(world, NARROW, 1, 1)).as("recording is on again").isEqualTo(5);
    }
  }

  @Test
  void replay_rejectsASavedNaN() {
    try (World world = open(NARROW)) {
      Mutation forged = new Mutation(true);
      forged.add(new Effect.Operation(1, new double[] {Double.NaN, 1}));
      Inside.of(world).queue().commit(forged, null, 0, "a", true);
      assertThatThrownBy(() -> log(world))
          .isInstanceOf(Operations.Rejected.class)
          .hasMessageContainingAll("index 0", "x is NaN");
    }
  }

  @Test
  void appendedParameter_takesItsDefaultInOldEntries_andAnOlderGameRejectsNewOnes() {
    OperationType longer = NARROW.withFloat("hardness", 0, 1).withDefault(0.25);
    try (World world = open(NARROW)) {
      record(world, NARROW, 1, 2);
    }
    try (World world = open(longer)) {
      record(world, longer, 1, 2, 0.5);
      assertThat(log(world)).map(dig -> dig.getFloat("hardness")).containsExactly(0.25f, 0.5f);
    }
    try (World world = open(NARROW)) {
      assertThatThrownBy(() -> log(world)).hasMessageContainingAll("index 1", "this game knows 2");
    }
  }

  @Test
  void recording_isOffDuringAReplayThatThrows_andOnAfterIt() {
    try (World world = open(NARROW)) {
      record(world, NARROW, 1, 2);
      String before = world.contentHash();
      assertThatThrownBy(
              () ->
                  world
                      .operations()
                      .replay(
                          () -> record(world, NARROW, 3, 3),
                          dig -> {
                            record(world, NARROW, dig.values());
                            assertThatThrownBy(
                                    () ->
                                        world.readAsync(same -> record(world, NARROW, 4, 4)).join())
                                .hasCauseInstanceOf(IllegalStateException.class);
                            throw new ArithmeticException();
                          }))
          .isInstanceOf(ArithmeticException.class);
      assertThat(world.contentHash()).isEqualTo(before);
      record(world, NARROW, 5, 5);
      assertThat(log(world)).map(dig -> dig.getInt("n")).containsExactly(2, 5);
    }
  }

  @Test
  void longLog_keepsItsOrderAndRevisions_whenTheJournalIsTrimmed() {
    try (World world = Worlds.open(folder, WorldOptions.defaults().withOperationTypes(WIDE))) {
      for (int revision = 1, index = 0; revision <= 12; revision++) {
        Change change = world.change("a");
        for (int i = revision % 4 == 0 ? 45_000 : 3; i > 0; i--) {
          change.addOperation(WIDE, index++, revision);
        }
        change.commit();
        world.flush();
      }
      Feeds.dropJournal(world);
      assertThat(Worlds.rows(world, "SELECT count(*) FROM journal_redo")).containsExactly("0");
      for (long after : new long[] {0, 3, 4, 6, 11, 12}) {
        long first = after / 4 * 45_000 + (after - after / 4) * 3;
        long[] next = {first};
        Operations.Report report =
            world
                .operations()
                .replayAfter(
                    after,
                    dig -> {
                      if (dig.getDouble("x") != (double) next[0]++
                          || dig.getDouble("n") != (double) dig.revision()) {
                        throw new AssertionError(dig + " at " + next[0]);
                      }
                    });
        assertThat(next[0]).isEqualTo(135_027);
        assertThat(report.operations()).isEqualTo(135_027 - first);
        assertThat(report.revision()).isEqualTo(12);
      }
    }
  }
}

package dev.worldstore.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import dev.worldstore.History;
import dev.worldstore.RecordType;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.testing.Child;
import dev.worldstore.testing.ChildJvm;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Jobs over more records than the heap can hold. They are slow, so the stage {@code heap} runs
 * them.
 */
@Tag("slow")
class BulkHeapTest {
  private static final int CHESTS = 30_000;
  private static final int MOBS = 2500;
  private static final WorldOptions OPTIONS =
      WorldOptions.defaults().withQueueBytes(4 << 20).withBackups(false);

  @ParameterizedTest
  @ValueSource(strings = {"rollback", "indexes"})
  void fitsInASmallHeap(String job, @TempDir Path saves) {
    List<String> options = List.of("-Xmx48m", "-XX:+ExitOnOutOfMemoryError");
    try (Child child = Child.start(ChildJvm.command(options, BulkHeapTest.class, saves, job))) {
      assertThat(child.finish().out()).endsWith("done" + System.lineSeparator());
    }
  }

  public static void main(String[] args) {
    System.setErr(System.out);
    if (args[1].equals("rollback")) {
      rollBackAFill(Path.of(args[0]));
    } else {
      gainUniqueIndexes(Path.of(args[0]));
    }
    System.out.println("done");
  }

  private static void rollBackAFill(Path saves) {
    RecordType<byte[]> chests = RecordType.bytes("chest", 1);
    try (World world = Worlds.open(saves, OPTIONS)) {
      for (int i = 0; i < CHESTS; i++) {
        world.change("a").attach(chests, BlockPos.of(i % 200, 0, i / 200), new byte[2000]).commit();
      }
      world.change("eve").fill(Box.of(0, 0, 0, 199, 0, 199), world.blockId("air")).commit();
      assertThat(world.repository(chests).count()).isZero();

      History.Rollback undone = world.history().rollback(History.Filter.all().by("eve"), "admin");
      assertThat(undone.recordsRestored()).isEqualTo(CHESTS);
      assertThat(world.repository(chests).count()).isEqualTo(CHESTS);
    }
  }

  private static void gainUniqueIndexes(Path saves) {
    RecordType<Integer> type = RecordType.json("mob", 1, Integer.class);
    try (World world = Worlds.open(saves, OPTIONS)) {
      for (int i = 0; i < MOBS; i++) {
        world.change("a").put(type, "m" + i, i).commit();
      }
    }
    String padding = "ж".repeat(480);
    for (int i = 0; i < Limits.INDEXES; i++) {
      type = type.withUniqueIndex("key" + i, mob -> mob + padding);
    }
    try (World world = Worlds.open(saves, OPTIONS.withRecordTypes(type))) {
      assertThat(world.repository(type).find("key0", 7 + padding)).containsOnlyKeys("m7");
    }
  }
}

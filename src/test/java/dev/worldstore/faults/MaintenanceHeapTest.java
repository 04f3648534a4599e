package dev.worldstore.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.BlockPos;
import dev.worldstore.ChunkPos;
import dev.worldstore.RecordType;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.testing.Child;
import dev.worldstore.testing.ChildJvm;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Maintenance works on more records than the heap can hold. */
@Tag("slow")
class MaintenanceHeapTest {
  private static final int CHESTS = 64;

  @Test
  void recordsAreUpgradedMovedAndDroppedInASmallHeap(@TempDir Path saves) {
    List<String> options = List.of("-Xmx64m", "-XX:+ExitOnOutOfMemoryError");
    try (Child child = Child.start(ChildJvm.command(options, MaintenanceHeapTest.class, saves))) {
      assertThat(child.finish().out().lines())
          .containsSubsequence("upgraded " + CHESTS, "moved " + CHESTS, "left 0");
    }
  }

  public static void main(String[] args) {
    WorldOptions options = WorldOptions.defaults().withQueueBytes(8 << 20).withBackups(false);
    byte[] contents = new byte[1 << 20];
    try (World world = Worlds.open(Path.of(args[0]), options)) {
      for (int i = 0; i < CHESTS; i++) {
        BlockPos block = BlockPos.of(1000 + i, 0, 0);
        world.change("a").attach(RecordType.bytes("chest", 1), block, contents).commit();
      }
    }
    try (World world = Worlds.open(Path.of(args[0]), options)) {
      RecordType<byte[]> chests = RecordType.bytes("chest", 2).withByteUpgrade(1, bytes -> bytes);
      RecordType<byte[]> crates = RecordType.bytes("crate", 2);
      System.out.println("upgraded " + world.upgradeRecords(chests));
      System.out.println("moved " + world.moveRecords("chest", crates));
      world.care().compaction().dropOutside(ChunkPos.of(0, 0, 0).box()).run();
      System.out.println("left " + world.repository(crates).count());
    }
  }
}

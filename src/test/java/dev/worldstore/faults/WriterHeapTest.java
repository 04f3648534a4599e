package dev.worldstore.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import dev.worldstore.RecordType;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldStoreException;
import dev.worldstore.testing.Child;
import dev.worldstore.testing.ChildJvm;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A world that is several times the heap: no legal change or read may need all of it at once. */
@Tag("slow")
class WriterHeapTest {
  private static final int CHESTS = 30_000;
  private static final RecordType<byte[]> BLOBS = RecordType.bytes("blob", 1);

  @Test
  void aSmallChangeOverManyLargeRecords_isSavedInASmallHeap(@TempDir Path saves) {
    List<String> options = List.of("-Xmx48m", "-XX:+ExitOnOutOfMemoryError");
    try (Child child = Child.start(ChildJvm.command(options, WriterHeapTest.class, saves))) {
      assertThat(child.finish().out()).endsWith("all saved" + System.lineSeparator());
    }
  }

  public static void main(String[] args) {
    System.setErr(System.out);
    WorldOptions options =
        WorldOptions.defaults().withQueueBytes(4 << 20).withCacheBytes(1 << 20).withBackups(false);
    try (World world = Worlds.open(Path.of(args[0]), options)) {
      for (int i = 0; i < CHESTS; i++) {
        world.change("a").attach(BLOBS, BlockPos.of(i % 200, 0, i / 200), new byte[2000]).commit();
      }
      world.flush();
      assertThatThrownBy(() -> world.repository(BLOBS).scan(null, CHESTS))
          .isInstanceOf(WorldStoreException.LimitExceeded.class);

      world.change("admin").fill(Box.of(0, 0, 0, 199, 0, 199), world.blockId("air")).commit();
      world.change("bob").put(BLOBS, "bob", new byte[1]).commit();
      world.flush();
      assertThat(world.repository(BLOBS).scan(null, CHESTS)).containsOnlyKeys("bob");
    }
    System.out.println("all saved");
  }
}

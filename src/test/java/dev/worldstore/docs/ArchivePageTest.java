package dev.worldstore.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Archive;
import dev.worldstore.SlotCare;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.testing.Worlds;
import java.net.URI;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the examples of docs/archive.md. */
class ArchivePageTest {
  @Test
  void aWorldIsRestoredElsewhere(@TempDir Path folder) {
    URI archive = folder.resolve("archive").toUri();
    Path slot = folder.resolve("elsewhere/my-world");
    WorldOptions options = WorldOptions.defaults().withArchive(archive); // one of the URIs above
    try (World world = Worlds.open(folder, options)) {
      world.change("alice").setBlock(1, 2, 3, world.blockId("stone")).commit();
    }
    SlotCare.Result result = Archive.at(archive).restore(slot); // or with a revision or an Instant

    assertThat(result.revision()).isEqualTo(1);
  }
}

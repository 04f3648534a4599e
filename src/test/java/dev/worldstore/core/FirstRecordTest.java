package dev.worldstore.core;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.worldstore.Player;
import dev.worldstore.Saves;
import dev.worldstore.Seed;
import dev.worldstore.World;
import dev.worldstore.WorldSpec;
import dev.worldstore.internal.folder.backup.Notes;
import dev.worldstore.internal.folder.backup.SlotFolder;
import dev.worldstore.testing.Child;
import dev.worldstore.testing.ChildJvm;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jackson takes half a second to load, and no tick should pay for that. */
class FirstRecordTest {
  private static final WorldSpec SPEC = WorldSpec.of(Seed.of(1), "flat", 1);

  @TempDir Path folder;

  @Test
  void aNewWorldLoadsJackson_beforeTheGameUsesAnyRecord() {
    String mapper = " " + ObjectMapper.class.getName() + " ";
    List<String> options = List.of("-verbose:class");
    try (Child child = Child.start(ChildJvm.command(options, FirstRecordTest.class, folder))) {
      assertThat(Stream.generate(child::readLine).anyMatch(line -> line.contains(mapper))).isTrue();
    }
  }

  public static void main(String[] args) throws IOException {
    try (World unused = Saves.in(Path.of(args[0])).create("w", SPEC)) {
      System.in.read();
    }
  }

  @Test
  void theNotesTellTheNextOpeningWhetherThereAreRecords() {
    Saves saves = Saves.in(folder);
    SlotFolder slot = new SlotFolder(folder.resolve("w"));
    try (World world = saves.create("w", SPEC)) {
      assertThat(Notes.read(slot).hasRecords()).isFalse();
      world.change("a").put(Player.TYPE, "alice", Player.NEW).commit();
    }
    saves.open("w").close();
    assertThat(Notes.read(slot).hasRecords()).isTrue();
  }
}

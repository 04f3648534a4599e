package dev.worldstore.care;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.Archive;
import dev.worldstore.Care;
import dev.worldstore.SlotCare;
import dev.worldstore.Warning;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.folder.archive.ObjectStore;
import dev.worldstore.internal.util.Deadline;
import dev.worldstore.internal.world.Inside;
import dev.worldstore.testing.Cli;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What holds for every kind of archive, tried on one in a folder. */
class ArchiveTest {
  @TempDir Path folder;
  final Story story = new Story(5);
  final List<Warning> warnings = new CopyOnWriteArrayList<>();

  URI archive() {
    return folder.resolve("the archive").toUri();
  }

  final World open(String saves) {
    WorldOptions options = Story.options(Worlds.warningsTo(warnings)).withArchive(archive());
    return Worlds.open(folder.resolve(saves), options);
  }

  final void play(World world, int segments) {
    for (int i = 0; i < segments; i++) {
      story.play(world, 3);
      Inside.of(world).care().catchUp(Deadline.NEVER);
    }
  }

  final SlotCare.Result restoreInto(String saves) {
    SlotCare.Result result = Archive.at(archive()).restore(folder.resolve(saves).resolve("w"));
    assertThat(story.check(folder.resolve(saves))).isEqualTo(result.revision());
    return result;
  }

  final void awaitCaughtUp(World world) {
    Worlds.eventually(
        () -> Inside.of(world).care().archiveLag().equals(Optional.of(Duration.ZERO)));
  }

  @Test
  void anotherMachineGetsAnyRevisionWithItsHistoryAndGoesOn() {
    try (World world = open("old")) {
      play(world, 3);
      world.care().backup();
      story.play(world, 4);
      awaitCaughtUp(world);
      assertThat(restoreInto("beside").revision()).isEqualTo(story.revision());
      story.play(world, 2);
    }
    Path slot = folder.resolve("new/w");
    assertThat(Cli.json("restore", slot, "--from", archive(), "--revision", 7).get("revision"))
        .hasToString("7");
    assertThat(story.check(folder.resolve("new"))).isEqualTo(7);
    assertThat(Archive.at(archive()).restore(slot, Story.START.plusSeconds(60 * 11 + 5)).revision())
        .isEqualTo(11);
    assertThat(restoreInto("new").isLossless()).isTrue();

    try (World world = open("new")) {
      assertThat(Worlds.rows(world, "SELECT max(revision) FROM block_history"))
          .containsExactly(Long.toString(story.revision()));
      story.play(world, 2);
    }
    assertThat(restoreInto("third").revision()).isEqualTo(story.revision());
    assertThat(Cli.json("verify", archive()).get("sound").asBoolean()).isTrue();
    assertThat(Cli.json("backup", archive(), "--list")).hasSize(3);
    assertThat(warnings).isEmpty();
  }

  @Test
  void aDamagedOrMissingObjectGivesAnEarlierRevisionAndNamesTheLoss() throws IOException {
    try (World world = open("old");
        ObjectStore store = ObjectStore.at(archive())) {
      play(world, 2);
      Care.Backup backup = world.care().backup();
      play(world, 3);
      List<String> segments = store.list("backups/segments").keySet().stream().sorted().toList();
      Path junk = Files.writeString(folder.resolve("junk"), "half an upload");

      store.put("backups/" + backup.name(), junk);
      SlotCare.Result whole = restoreInto("a");
      assertThat(whole.isLossless()).isTrue();
      assertThat(whole.summary()).contains("the empty world", backup.name());

      store.delete(segments.get(segments.size() - 2));
      SlotCare.Result earlier = restoreInto("b");
      assertThat(earlier.lostRevisions())
          .isPositive()
          .isEqualTo(story.revision() - earlier.revision());
      assertThat(earlier.summary()).contains("Lost: " + earlier.lostRevisions() + " changes");
      assertThatThrownBy(
              () -> Archive.at(archive()).restore(folder.resolve("c/w"), story.revision()))
          .isInstanceOf(WorldStoreException.NotFound.class);
      assertThat(folder.resolve("c/w")).doesNotExist();
      assertThat(Archive.at(archive()).verify().problems())
          .extracting(Care.Problem::kind)
          .containsExactly(Care.Problem.Kind.LOST, Care.Problem.Kind.DAMAGED);
    }
  }

  @Test
  void ofTwoCopiesOfAWorldOneIsRefused() throws IOException {
    try (World first = open("first")) {
      play(first, 1);
      Harm.copyAtRest(first, folder.resolve("first"), folder.resolve("second"));
      try (World second = open("second")) {
        play(second, 1);
        first.change("a").setBlock(0, 0, 0, first.blockId("only in the first")).commit();
      }
    }
    open("first").close();
    Worlds.eventually(() -> warnings.size() >= 2);
    assertThat(warnings).allMatch(warning -> warning.message().contains("another copy"));
    assertThat(restoreInto("new").revision()).isEqualTo(story.revision());
  }

  @Test
  void theArchiveFollowsARestore() {
    try (World world = open("old")) {
      play(world, 3);
    }
    Worlds.saves(folder.resolve("old")).care("w").restore(4);
    open("old").close();
    assertThat(restoreInto("new").revision()).isEqualTo(4);
    assertThat(warnings).isEmpty();
  }
}

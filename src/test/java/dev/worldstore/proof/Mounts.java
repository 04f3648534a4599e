package dev.worldstore.proof;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.Saves;
import dev.worldstore.Warning;
import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import dev.worldstore.faults.Heard;
import dev.worldstore.testing.Child;
import dev.worldstore.testing.ChildJvm;
import dev.worldstore.testing.Worlds;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Really full, read-only and noexec file systems, mounted where only one child sees them. */
final class Mounts {
  private static final List<String> PRIVATELY = List.of("unshare", "--map-root-user", "--mount");

  private final Path disk;
  private final Path saves;
  private final Promises promises = new Promises();

  private Mounts(Path disk) {
    this.disk = disk;
    saves = disk.resolve("saves");
  }

  /** Returns the child that runs it all, or skips the test where nothing may be mounted. */
  static ProcessBuilder command(Path scratch, int fullDisks) throws IOException {
    Path disk = Files.createDirectories(scratch.resolve("disk"));
    Path temp = Files.createDirectories(scratch.resolve("temp"));
    List<String> trial = new ArrayList<>(PRIVATELY);
    trial.addAll(List.of("mount", "-t", "tmpfs", "none", disk.toString()));
    try (Child mount = Child.start(new ProcessBuilder(trial))) {
      if (mount.finish().exitCode() != 0) {
        Shim.skip("this user may not mount a tmpfs");
      }
    } catch (UncheckedIOException e) {
      Shim.skip("unshare is not installed");
    }
    List<String> options = List.of("-Djava.io.tmpdir=" + temp, "-Duser.home=" + temp);
    ProcessBuilder command = ChildJvm.command(options, Mounts.class, disk, temp, fullDisks);
    command.command().addAll(0, PRIVATELY);
    return command;
  }

  public static void main(String[] args) throws IOException {
    Mounts mounts = new Mounts(Path.of(args[0]));
    mount("-t", "tmpfs", "-o", "size=24m,noexec", "none", args[0]);
    mount("-t", "tmpfs", "-o", "size=24m,noexec", "none", args[1]);
    mounts.noexec();
    int fullDisks = Integer.parseInt(args[2]);
    for (int round = 0; round < fullDisks; round++) {
      mounts.fullDisk(round);
    }
    mounts.readOnly();
    System.out.println("noexec, read-only and " + fullDisks + " full disks passed");
  }

  private static void mount(String... args) {
    List<String> command = new ArrayList<>(List.of("mount"));
    command.addAll(List.of(args));
    try (Child mount = Child.start(new ProcessBuilder(command))) {
      mount.finish().successfulOutput();
    }
  }

  private void noexec() throws IOException {
    assertThatThrownBy(() -> Saves.in(saves).create(Game.SLOT, Game.SPEC))
        .isInstanceOf(WorldStoreException.class)
        .hasMessageContainingAll("is mounted noexec", "-Djava.io.tmpdir");
    // The temporary folder stays noexec for all that follows.
    mount("-o", "remount,exec", disk.toString());
    Game game = new Game(saves, Game.OPTIONS, false, 0, promises::note);
    game.open();
    game.play(10);
    game.close();
    assertThat(Trees.list(saves)).noneMatch(path -> path.toString().contains(".worldstore-"));
  }

  /** Each round leaves another number of pages free, so the disk fills at another point. */
  private void fullDisk(int round) throws IOException {
    Heard heard = new Heard();
    Game game = new Game(saves, heard.options(Game.OPTIONS), false, round, promises::note);
    game.open();
    World world = game.world();
    assertThat(heard.await(Warning.Kind.LOW_DISK)).contains("has only");
    assertThat(heard.kinds()).doesNotContain(Warning.Kind.SAVE_FAILED);
    Path filler = fillLeaving(round * 3);
    while (world.stats().failedBatches() == 0) {
      game.step();
      Worlds.eventually(
          () -> world.stats().queuedChanges() == 0 || world.stats().failedBatches() > 0);
    }
    assertThat(heard.await(Warning.Kind.SAVE_FAILED)).contains("is full");
    for (int i = 0; i < 30; i++) {
      game.step();
    }
    long failed = world.stats().failedBatches();
    Worlds.eventually(() -> world.stats().failedBatches() > failed + 1);
    Checker.checkContents(world, promises, false);
    assertThatThrownBy(() -> Saves.in(saves).care(Game.SLOT).backup())
        .isExactlyInstanceOf(WorldStoreException.class);
    assertThatThrownBy(() -> Saves.in(saves).create("new", Game.SPEC))
        .isExactlyInstanceOf(WorldStoreException.class)
        .hasMessageFindingMatch("is full|No space left");

    Files.delete(filler);
    world.whenDurable(world.revision()).join();
    game.close();
    assertThat(saves.toFile().list()).containsExactly(Game.SLOT);
    Path copy = disk.resolveSibling("copy");
    Trees.replace(saves, copy);
    Checker.check(copy, promises, false);
  }

  private Path fillLeaving(int pages) throws IOException {
    Path filler = disk.resolve("filler");
    Path spare = Files.write(disk.resolve("spare"), new byte[pages * 4096]);
    try (OutputStream out = new FileOutputStream(filler.toFile())) {
      while (true) {
        out.write(new byte[1 << 16]);
      }
    } catch (IOException full) {
      Files.delete(spare);
      return filler;
    }
  }

  private void readOnly() {
    mount("-o", "remount,bind,ro", disk.toString());
    Saves frozen = Saves.in(saves);
    List<Runnable> writes =
        List.of(
            () -> frozen.open(Game.SLOT),
            () -> frozen.create("new", Game.SPEC),
            () -> frozen.copy(Game.SLOT, "new"),
            () -> frozen.delete(Game.SLOT),
            () -> frozen.care(Game.SLOT).backup());
    for (Runnable write : writes) {
      assertThatThrownBy(write::run)
          .isExactlyInstanceOf(WorldStoreException.class)
          .hasMessageContaining("read-only");
    }
    try (World world = frozen.openReadOnly(Game.SLOT, Game.OPTIONS)) {
      Checker.checkContents(world, promises, false);
      assertThat(world.care().verify().isSound()).isTrue();
      assertThat(world.care().compaction().preview().bytesAfter()).isPositive();
    }
  }
}

package dev.worldstore.proof;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Autosave;
import dev.worldstore.Care;
import dev.worldstore.Change;
import dev.worldstore.DirtySet;
import dev.worldstore.SaveSchedule;
import dev.worldstore.Saves;
import dev.worldstore.Seed;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldSpec;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Plays the {@link Script} through the public API, and notes the {@link Promises} it is given. */
final class Game {
  static final WorldSpec SPEC = WorldSpec.of(Seed.parse("proof"), "none", 1);
  static final WorldOptions OPTIONS = WorldOptions.defaults().withBlocks(Script.BLOCKS);
  static final String SLOT = "w";
  static final String SIDE = "side";
  static final String COPY = "copy";

  private final Path folder;
  private final Saves saves;
  private final WorldOptions options;
  private final boolean json;
  private final SplittableRandom random;
  private final Consumer<String> notes;
  private World world;
  private Script script;

  Game(Path folder, WorldOptions options, boolean json, long seed, Consumer<String> notes) {
    this.folder = folder;
    this.options = options;
    this.json = json;
    this.notes = notes;
    saves = Saves.in(folder);
    random = new SplittableRandom(seed);
  }

  /** Takes FOLDER JSON SEED ROUNDS ACT..., and keeps {@code saves} and {@code notes} in FOLDER. */
  public static void main(String[] args) throws IOException {
    Path root = Path.of(args[0]);
    try (OutputStream notes = new FileOutputStream(root.resolve("notes").toFile(), true)) {
      Game game =
          new Game(
              root.resolve("saves"),
              OPTIONS,
              Boolean.parseBoolean(args[1]),
              Long.parseLong(args[2]),
              line -> write(notes, line));
      for (int round = Integer.parseInt(args[3]); round > 0; round--) {
        for (int i = 4; i < args.length; i++) {
          game.perform(Act.valueOf(args[i]));
        }
      }
      game.close();
    }
  }

  private static void write(OutputStream notes, String line) {
    try {
      notes.write((line + "\n").getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (line.startsWith("act") || line.equals("done")) {
      System.out.println(line);
    }
  }

  void perform(Act act) {
    switch (act) {
      case CREATE -> during(act, this::createAndDelete);
      case OPEN -> {
        close();
        during(act, this::open);
        play(3);
      }
      case PLAY -> whileOpen(act, () -> play(40));
      case AUTOSAVE -> {
        whileOpen(act, this::playWithAutosave);
        close();
      }
      case CLOSE -> {
        open();
        play(8);
        step();
        during(act, this::close);
      }
      case MIGRATE -> migrate();
      case BACKUP -> whileOpen(act, () -> playBeside(() -> world.care().backup()));
      case RESTORE -> restore();
      case REPAIR -> repair();
      case COMPACT -> compact();
      case POINTS -> whileOpen(act, this::saveAndReturn);
      case SAVE_OVER -> saveOver();
    }
  }

  private void during(Act act, Runnable work) {
    notes.accept("act " + act);
    work.run();
    notes.accept("done");
  }

  private void whileOpen(Act act, Runnable work) {
    open();
    during(act, work);
  }

  void open() {
    if (world == null) {
      World opened = saves.openOrCreate(SLOT, SPEC, options);
      try {
        script = new Script(Script.savedPlayer(opened, json).step());
      } catch (RuntimeException e) {
        opened.close();
        throw e;
      }
      world = opened;
      flush();
    }
  }

  void close() {
    if (world != null) {
      World closing = world;
      world = null;
      closing.close();
      notes.accept("durable " + script.step + " " + closing.revision());
      notes.accept("sound");
    }
  }

  World world() {
    return world;
  }

  void step() {
    Script.Step step = script.advance();
    Change change = world.change("alice");
    script.build(step, change);
    change.put(Script.CHESTS, "c" + step.chest(), script.chests[step.chest()]);
    script.putPlayer(change, world.revision() + 1, json);
    change.commit();
  }

  void flush() {
    long revision = world.revision();
    world.flush();
    notes.accept("durable " + script.step + " " + revision);
  }

  void play(int steps) {
    for (int i = 0; i < steps; i++) {
      step();
      if (random.nextInt(4) == 0) {
        flush();
      }
    }
    flush();
  }

  /** Keeps the state in memory, as most games do, and leaves the saving to the schedule. */
  private void playWithAutosave() {
    DirtySet<byte[]> chests = world.dirtySet(Script.CHESTS);
    List<Script.Step> unsaved = new ArrayList<>();
    World playing = world;
    Autosave autosave =
        world.autosave(
            SaveSchedule.every(Duration.ofMillis(5)),
            change -> {
              unsaved.forEach(step -> script.build(step, change));
              unsaved.clear();
              script.putPlayer(change, playing.revision() + 1, json);
              chests.drainInto(change);
            });
    for (int tick = 1; tick <= 100; tick++) {
      Script.Step step = script.advance();
      unsaved.add(step);
      chests.markChanged("c" + step.chest(), () -> script.chests[step.chest()]);
      if (tick % 50 == 0 ? autosave.saveNow() > 0 : autosave.tick() && random.nextBoolean()) {
        flush();
      }
      LockSupport.parkNanos(1_000_000);
    }
  }

  private void playBeside(Runnable chore) {
    CompletableFuture<Void> done =
        CompletableFuture.runAsync(chore, task -> new Thread(task).start());
    for (int i = 0; i < 4 && !done.isDone(); i++) {
      play(2);
    }
    try {
      done.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
    flush();
  }

  private void createAndDelete() {
    notes.accept("side either");
    saves.openOrCreate(SIDE, SPEC, options).close();
    notes.accept("side present");
    open();
    notes.accept("side either");
    saves.delete(SIDE);
    notes.accept("side absent");
  }

  private void migrate() {
    open();
    play(5);
    close();
    dropOld();
    saves.copy(SLOT, NextFormat.SLOT);
    notes.accept("old present");
    during(Act.MIGRATE, () -> NextFormat.open(folder, ""));
    dropOld();
  }

  private void dropOld() {
    notes.accept("old either");
    if (saves.exists(NextFormat.SLOT)) {
      saves.delete(NextFormat.SLOT);
    }
  }

  private void restore() {
    open();
    play(4);
    Care.Backup backup = random.nextBoolean() ? world.care().backup() : null;
    long step = script.step;
    long revision = world.revision();
    play(4);
    close();
    notes.accept("restoring " + revision);
    during(
        Act.RESTORE,
        () -> {
          var care = saves.care(SLOT);
          var unused = backup != null ? care.restore(backup.name()) : care.restore(revision);
          notes.accept("durable " + step + " " + revision);
        });
  }

  private void repair() {
    open();
    play(6);
    long[] page = {0};
    world.query(
        "SELECT rootpage FROM sqlite_schema WHERE name = '"
            + (random.nextBoolean() ? "edit_rows'" : "record_rows'"),
        Duration.ofMinutes(1),
        row -> (page[0] = (Long) row.get(0)) < 0);
    close();
    notes.accept("damaged");
    try (RandomAccessFile file =
        new RandomAccessFile(folder.resolve("w/world.db").toFile(), "rw")) {
      file.seek((page[0] - 1) * 4096);
      file.write(new byte[4096]);
      file.getFD().sync();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    during(Act.REPAIR, random.nextBoolean() ? this::open : () -> saves.care(SLOT).repair());
    open();
    close();
  }

  private void compact() {
    open();
    notes.accept("littering");
    Leftovers.leave(world);
    play(6);
    during(
        Act.COMPACT,
        () -> playBeside(() -> world.care().compaction().dropOutside(Script.HOME).run()));
  }

  private void saveOver() {
    open();
    if (!saves.exists(COPY)) {
      saves.saveAs(world, COPY);
      noteCopy();
    }
    play(3);
    step();
    during(
        Act.SAVE_OVER,
        () -> {
          saves.saveOver(world, COPY);
          noteCopy();
        });
  }

  private void noteCopy() {
    notes.accept("copy " + script.step + " " + world.revision());
  }

  private void saveAndReturn() {
    notes.accept("littering");
    Leftovers.clear(world);
    play(2);
    long step = script.step;
    world.savePoints().save("quick");
    Leftovers.leave(world);
    play(4);
    long revision = world.revision();
    close();
    // From here on the world may be at either step, and at nothing in between.
    notes.accept("durable " + step + " " + revision);
    try (World returning = saves.open(SLOT, SPEC, options.withQueueBytes(64 << 10))) {
      returning.savePoints().returnTo("quick");
    }
    open();
    assertThat(script.step).as("the step after a return").isEqualTo(step);
  }
}

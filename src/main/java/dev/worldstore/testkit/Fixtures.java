package dev.worldstore.testkit;

import static java.util.Objects.requireNonNull;

import dev.worldstore.Saves;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldStoreException;
import dev.worldstore.diff.DiffSummary;
import dev.worldstore.diff.WorldDiff;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A checked-in folder of saves from a game's releases. Each release has a folder with {@code
 * world.db}, which never changes, and {@code expected.jsonl}, which lists what today's code should
 * make of it.
 *
 * <p>A fixture is only ever opened as a temporary copy. Each record of a type that is registered at
 * open is loaded and saved again, so the comparison shows what the game's classes see.
 *
 * <p><b>Threads.</b> One thread at a time uses it.
 *
 * <p><b>Blocking.</b> Every method but {@code in} blocks on the disk.
 *
 * <p><b>Failures.</b> A fixture that fails throws {@link AssertionError}, and a file that cannot be
 * read or written {@link UncheckedIOException}.
 */
public final class Fixtures {
  private static final String ACCEPT_PROPERTY = "worldstore.fixtures.accept";
  private static final String DATABASE = "world.db";
  private static final String EXPECTED = "expected.jsonl";
  private static final String SLOT = "fixture";
  private static final Pattern RELEASE = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._+-]{0,63}");
  private static final int SHOWN = 20;

  private final Path folder;
  private final BiFunction<Saves, String, World> opener;
  private final UnknownNames unknown;

  private Fixtures(Path folder, BiFunction<Saves, String, World> opener, UnknownNames unknown) {
    this.folder = folder;
    this.opener = opener;
    this.unknown = unknown;
  }

  /** Returns the fixtures in a folder, to be opened with today's options. */
  public static Fixtures in(Path folder, WorldOptions options) {
    return in(folder, (saves, slot) -> saves.open(slot, options));
  }

  /** Returns the fixtures in a folder, to be opened for writing by the game's own code. */
  public static Fixtures in(Path folder, BiFunction<Saves, String, World> opener) {
    return new Fixtures(folder, opener, new UnknownNames(List.of(), List.of()));
  }

  /**
   * Returns fixtures whose {@link #check} accepts these blocks although the game's block list lacks
   * them. A name without a state stands for all states of the block.
   */
  public Fixtures withUnknownBlocks(String... names) {
    return new Fixtures(folder, opener, unknown.acceptingBlocks(names));
  }

  /**
   * Returns fixtures whose {@link #check} accepts these record types although none is registered.
   */
  public Fixtures withUnknownRecordTypes(String... names) {
    return new Fixtures(folder, opener, unknown.acceptingTypes(names));
  }

  /** Returns the frozen releases, in the order of their names. */
  public List<String> releases() {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> children = Files.list(folder)) {
      return children
          .filter(
              child ->
                  Files.exists(child.resolve(DATABASE)) || Files.exists(child.resolve(EXPECTED)))
          .map(child -> String.valueOf(child.getFileName()))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Freezes the last durable revision of the world in a slot's folder, which may be open.
   *
   * @param release 1 to 64 of {@code A-Z a-z 0-9 . _ + -}, starting with a letter or digit
   * @throws WorldStoreException.AlreadyExists if that release is frozen
   * @throws AssertionError if today's code cannot load the world; nothing is frozen
   */
  public void freeze(String release, Path world) {
    if (!RELEASE.matcher(release).matches()) {
      throw new WorldStoreException.Invalid(
          "'" + release + "' is no release: give 1 to 64 of A-Z a-z 0-9 . _ + -, such as 1.2.0");
    }
    Path target = folder.resolve(release);
    if (Files.exists(target.resolve(DATABASE))) {
      throw new WorldStoreException.AlreadyExists(
          "Release " + release + " is frozen in " + target + ", and a fixture never changes");
    }
    Path slot = world.toAbsolutePath().normalize();
    Saves saves = Saves.in(requireNonNull(slot.getParent()));
    String copy = "freezing-" + Long.toHexString(ThreadLocalRandom.current().nextLong());
    saves.copy(String.valueOf(slot.getFileName()), copy);
    try {
      Path database = slot.resolveSibling(copy).resolve(DATABASE);
      writeExpected(database, target);
      Files.copy(database, target.resolve(DATABASE));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      saves.delete(copy);
    }
  }

  /**
   * Opens every fixture with today's code, and compares it with what is expected. With the system
   * property {@code worldstore.fixtures.accept=true} it runs {@link #accept} first.
   *
   * @throws AssertionError with each failure and difference, and each block or record type that the
   *     game does not know and the test has not accepted by name; or if there is no fixture
   */
  public void check() {
    if (Boolean.getBoolean(ACCEPT_PROPERTY)) {
      accept();
    }
    forEachRelease(
        release ->
            open(release.resolve(DATABASE), world -> check(world, release.resolve(EXPECTED))));
  }

  private void check(World world, Path expected) {
    List<String> problems = new ArrayList<>(unknown.problemsIn(world));
    DiffSummary summary = new DiffSummary(SHOWN);
    if (WorldDiff.compare(expected, world, summary) > 0) {
      problems.add(
          "It differs (expected -> found). If that is meant, run with -D"
              + ACCEPT_PROPERTY
              + "=true.\n"
              + summary);
    }
    if (!problems.isEmpty()) {
      throw new AssertionError(String.join("\n", problems));
    }
  }

  /**
   * Makes what today's code sees the expected contents of every fixture.
   *
   * @throws AssertionError if a fixture does not open, or one of its records does not load
   */
  public void accept() {
    forEachRelease(release -> writeExpected(release.resolve(DATABASE), release));
  }

  private void forEachRelease(Consumer<Path> action) {
    List<String> releases = releases();
    if (releases.isEmpty()) {
      throw new AssertionError("No release is frozen in " + folder.toAbsolutePath());
    }
    List<String> failures = new ArrayList<>();
    Throwable cause = null;
    for (String release : releases) {
      try {
        action.accept(folder.resolve(release));
      } catch (AssertionError e) {
        failures.add("Fixture " + release + ": " + e.getMessage());
      } catch (RuntimeException e) {
        failures.add("Fixture " + release + ": " + e);
        cause = cause == null ? e : cause;
      }
    }
    if (!failures.isEmpty()) {
      throw new AssertionError(String.join("\n\n", failures), cause);
    }
  }

  private void writeExpected(Path database, Path release) {
    try (TempFolder scratch = TempFolder.create()) {
      Path listing = scratch.path().resolve(EXPECTED);
      open(database, world -> WorldDiff.writeListing(world, listing));
      Files.createDirectories(release);
      Files.move(listing, release.resolve(EXPECTED), StandardCopyOption.REPLACE_EXISTING);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void open(Path database, Consumer<World> action) {
    try (TempFolder saves = TempFolder.create()) {
      Path copy = Files.createDirectory(saves.path().resolve(SLOT)).resolve(DATABASE);
      // A version control system may have made the original read-only.
      Files.copy(database, copy).toFile().setWritable(true);
      try (World world = opener.apply(Saves.in(saves.path()), SLOT)) {
        List<String> failures = Resave.all(world);
        if (!failures.isEmpty()) {
          throw new AssertionError(
              failures.size()
                  + " of its records failed.\n  "
                  + String.join("\n  ", failures.subList(0, Math.min(SHOWN, failures.size()))));
        }
        action.accept(world);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

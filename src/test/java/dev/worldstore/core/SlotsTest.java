package dev.worldstore.core;

import static dev.worldstore.testing.Worlds.SPEC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.worldstore.Saves;
import dev.worldstore.Seed;
import dev.worldstore.Slot;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldSpec;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.util.Folders;
import dev.worldstore.testing.Child;
import dev.worldstore.testing.ChildJvm;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("contract")
class SlotsTest {
  @TempDir Path folder;
  private Saves saves;

  @BeforeEach
  void setUp() {
    saves = Worlds.saves(folder);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "../x",
        "..",
        "a\\b",
        "c:x",
        ".hidden",
        "dot.",
        "space ",
        "Con",
        "com1.txt",
        "x\n"
      })
  void aBadSlot_isRefusedWithTheRule(String slot) {
    assertThatThrownBy(() -> saves.create(slot, SPEC))
        .isInstanceOf(WorldStoreException.Invalid.class)
        .hasMessageContaining("is no slot: a slot ");
    assertThatThrownBy(() -> saves.open(slot)).isInstanceOf(WorldStoreException.Invalid.class);
    assertThatThrownBy(() -> saves.delete(slot)).isInstanceOf(WorldStoreException.Invalid.class);
    assertHoldsOnly();
  }

  @ParameterizedTest
  @ValueSource(strings = {"my saves", "what?journal_mode=delete&x", "100%41 #1", "мои миры"})
  void anOddFolder_holdsWorlds(String name) {
    Worlds.assumeFiles();
    assumeTrue(
        Folders.WINDOWS
            ? !name.contains("?")
            : Charset.forName(System.getProperty("sun.jnu.encoding")).newEncoder().canEncode(name),
        "this system or locale cannot name that folder");
    Saves odd = Worlds.saves(folder.resolve(name));
    try (World world = odd.create("w", SPEC)) {
      world.change("a").setBlock(1, 2, 3, world.blockId("stone")).commit();
    }
    odd.copy("w", "twin");
    try (World twin = odd.openReadOnly("twin")) {
      assertThat(twin.blockName(twin.getBlock(1, 2, 3))).isEqualTo("stone");
      assertThat(Worlds.rows(twin, "SELECT * FROM pragma_journal_mode")).containsExactly("wal");
    }
    assertThat(folder.toFile().list()).containsExactly(name);
    assertThat(folder.resolve(name).resolve("twin/world.db")).isNotEmptyFile();
  }

  @Test
  void create_byManyAtOnce_succeedsOnce() {
    List<CompletableFuture<Boolean>> attempts = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      attempts.add(
          CompletableFuture.supplyAsync(
              () -> {
                try {
                  saves.create("w", SPEC).close();
                  return true;
                } catch (WorldStoreException.AlreadyExists e) {
                  return false;
                }
              },
              task -> new Thread(task).start()));
    }
    assertThat(attempts.stream().map(CompletableFuture::join))
        .containsExactlyInAnyOrder(true, false, false);
    assertHoldsOnly("w");
  }

  @Test
  void build_thatThrows_leavesNothing() {
    assertThatThrownBy(
            () ->
                saves.build(
                    "w",
                    SPEC,
                    WorldOptions.defaults(),
                    world -> {
                      world.change("a").setBlock(0, 0, 0, world.blockId("stone")).commit();
                      world.flush();
                      throw new IllegalArgumentException("bad source");
                    }))
        .hasMessage("bad source");
    assertHoldsOnly();
  }

  @Test
  void renameCopyAndDelete() {
    UUID id;
    try (World world = saves.create("a", SPEC)) {
      id = world.info().id();
      world.change("x").setBlock(0, 0, 0, world.blockId("stone")).commit();
      world.flush();
      saves.copy("a", "b");
      assertThatThrownBy(() -> saves.rename("a", "c"))
          .isInstanceOf(WorldStoreException.InUse.class);
      assertThatThrownBy(() -> saves.delete("a")).isInstanceOf(WorldStoreException.InUse.class);
    }
    assertThatThrownBy(() -> saves.rename("a", "b"))
        .isInstanceOf(WorldStoreException.AlreadyExists.class);
    assertThatThrownBy(() -> saves.copy("a", "b"))
        .isInstanceOf(WorldStoreException.AlreadyExists.class);
    saves.rename("a", "c");
    try (World copy = saves.open("b");
        World renamed = saves.open("c")) {
      assertThat(renamed.info().id()).isEqualTo(id).isNotEqualTo(copy.info().id());
      assertThat(copy.contentHash()).isEqualTo(renamed.contentHash()).isNotEqualTo("0".repeat(16));
    }
    saves.delete("b");
    assertHoldsOnly("c");
    assertThatThrownBy(() -> saves.open("b")).isInstanceOf(WorldStoreException.NotFound.class);
  }

  @Test
  void list_showsEachStateAndChangesNothing() throws Exception {
    Worlds.assumeFiles();
    saves.create("newer", SPEC).close();
    Worlds.byHand(folder.resolve("newer/world.db"), "PRAGMA user_version = 99");
    saves.create("ok", SPEC).close();
    Files.writeString(
        Files.createDirectory(folder.resolve("broken")).resolve("world.db"), "junk ".repeat(999));
    Worlds.byHand(
        Files.createDirectory(folder.resolve("foreign")).resolve("world.db"), "CREATE TABLE t (a)");
    Files.createDirectory(folder.resolve("screenshots"));
    Map<Path, Integer> before = files();

    assertThat(saves.list().stream().map(slot -> slot.id() + " " + slot.state()))
        .containsExactly("broken DAMAGED", "foreign UNSUPPORTED", "newer UNSUPPORTED", "ok OK");
    assertThatThrownBy(() -> saves.open("newer"))
        .isInstanceOf(WorldStoreException.UnsupportedFormat.class)
        .hasMessageContaining("format 99");
    assertThatThrownBy(() -> saves.open("foreign"))
        .isInstanceOf(WorldStoreException.UnsupportedFormat.class)
        .hasMessageContaining("not a world");
    assertThatThrownBy(() -> saves.openOrCreate("broken", SPEC))
        .isInstanceOf(WorldStoreException.Damaged.class);
    saves.openReadOnly("ok").close();
    assertThat(files()).isEqualTo(before);
  }

  @Test
  void anotherSpec_isRefusedNamingBothAndChangesNothing() throws IOException {
    saves.create("w", SPEC.withSettings("flat")).close();
    Map<Path, Integer> before = files();
    Map<WorldSpec, String> others =
        Map.of(
            new WorldSpec(Seed.of(7), "hills", 1, "flat"),
            "seed 'hello (" + SPEC.seed().value() + ")', not '7'",
            new WorldSpec(SPEC.seed(), "caves", 1, "flat"),
            "generator 'hills', not 'caves'",
            new WorldSpec(SPEC.seed(), "hills", 2, "flat"),
            "generator version '1', not '2'",
            SPEC,
            "generator settings 'flat', not ''");
    others.forEach(
        (spec, message) ->
            assertThatThrownBy(() -> saves.openOrCreate("w", spec))
                .isInstanceOf(WorldStoreException.SpecMismatch.class)
                .hasMessageContaining(message));
    assertThatThrownBy(() -> saves.open("w", WorldOptions.defaults().withGenerator("hills", 2)))
        .isInstanceOf(WorldStoreException.SpecMismatch.class);
    assertThat(files()).isEqualTo(before);
    saves.open("w", WorldOptions.defaults().withGenerator("hills", 1)).close();
  }

  @Test
  @Tag("slow")
  void aSecondWriter_isToldInUseUntilTheFirstDies() {
    Worlds.assumeFiles();
    try (World world = saves.create("w", SPEC)) {
      assertThatThrownBy(() -> Worlds.saves(folder.resolve("w/..")).open(world.slot()))
          .isInstanceOf(WorldStoreException.InUse.class);
      // The refusal above must not have dropped the lock that other processes see.
      assertThat(ChildJvm.run(Holder.class, folder).out()).contains("in use");
    }
    try (Child child = ChildJvm.start(Holder.class, folder)) {
      assertThat(child.readLine()).isEqualTo("open");
      assertThatThrownBy(() -> saves.open("w"))
          .isInstanceOf(WorldStoreException.InUse.class)
          .hasMessageContaining("another process");
      assertThat(saves.list().get(0).state()).isEqualTo(Slot.State.OK);
      child.kill();
    }
    saves.open("w").close();
  }

  static final class Holder {
    public static void main(String[] args) throws IOException {
      try (World world = Worlds.saves(Path.of(args[0])).open("w")) {
        System.out.println("open");
        System.in.read();
        world.flush();
      } catch (WorldStoreException.InUse e) {
        System.out.println(e.getMessage());
      }
    }
  }

  private void assertHoldsOnly(String... slots) {
    assertThat(saves.list()).extracting(Slot::id).containsExactly(slots);
    assertThat(folder.toFile().list()).isSubsetOf(List.of(slots));
  }

  private Map<Path, Integer> files() throws IOException {
    Map<Path, Integer> hashes = new HashMap<>();
    try (Stream<Path> all = Files.walk(folder)) {
      for (Path file :
          all.filter(Files::isRegularFile).filter(path -> !path.endsWith("world.lock")).toList()) {
        hashes.put(file, Arrays.hashCode(Files.readAllBytes(file)));
      }
    }
    return hashes;
  }
}

package dev.worldstore.upgrade;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.Change;
import dev.worldstore.Seed;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldSpec;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.BlockRenames;
import dev.worldstore.internal.format.Renames;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Renames of blocks that have states, and old names that a game uses again. */
@Tag("contract")
class BlockStatesTest {
  private static final WorldOptions PLAIN = WorldOptions.defaults();
  private static final List<String> SAVED = List.of("stairs[e]", "stairs[w]", "pipe[x]", "grass");

  @TempDir Path saves;

  private void play() {
    try (World world = Worlds.open(saves)) {
      Change change = world.change("alice");
      for (int x = 0; x < SAVED.size(); x++) {
        change.setBlock(x, 0, 0, world.blockId(SAVED.get(x)));
      }
      change.commit();
    }
  }

  private static List<String> shown(World world) {
    return IntStream.range(0, SAVED.size())
        .mapToObj(x -> world.blockName(world.getBlock(x, 0, 0)))
        .toList();
  }

  @Test
  void aRenameCoversEveryStateForTheGameItsToolsAndSql() {
    play();
    WorldOptions options =
        PLAIN
            .withBlocks(List.of("air", "grass", "oak[e]", "oak[w]", "oak[n]"))
            .withBlockRename("stairs", "oak")
            .withBlockRename("pipe", "air");
    List<String> renamed = List.of("oak[e]", "oak[w]", "air", "grass");
    try (World reader = Worlds.saves(saves).openReadOnly("w", options)) {
      assertThat(shown(reader)).isEqualTo(renamed);
    }
    try (World world = Worlds.open(saves, options)) {
      assertThat(world.getBlock(0, 0, 0)).isEqualTo(2);
      assertThat(world.blockId("stairs[n]")).as("a state that was never saved").isEqualTo(4);
      assertThat(world.unknownBlocks()).isEmpty();
    }
    try (World tool = Worlds.open(saves)) {
      assertThat(tool.revision()).isEqualTo(2);
      assertThat(shown(tool)).isEqualTo(renamed);
      assertThat(Worlds.rows(tool, "SELECT block FROM block_edits ORDER BY x")).isEqualTo(renamed);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          s>t                | t t[1] t[2]
          s>t t>u            | u u[1] u[2]
          s>t ; t>u          | u u[1] u[2]
          s>t t>s            | s s[1] s[2]
          s>t ; s>t t>s      | s s[1] s[2]
          s>t ; s>u          | u u[1] u[2]
          s>t[9]             | t[9] t[9] t[9]
          s>air[]            | air air air
          s>s[]              | s s s
          s>s[1]             | s[1] s[1] s[2]
          s>s[1] s>t         | t[1] t[1] t[2]
          s[1]>x s>t         | t x t[2]
          s>t s[1]>x         | t x t[2]
          s[1]>s[3] s>t      | t t[3] t[2]
          s>t t[1]>s[1]      | t s[1] t[2]
          st>t               | s s[1] s[2]
          """)
  void statesFollowTheirBlockThroughEachRelease(String releases, String expected) {
    List<String> names = List.of("s", "s[1]", "s[2]");
    Map<String, String> aliases = Map.of();
    for (String release : releases.split(" ; ", -1)) {
      Renames renames = Renames.NONE;
      for (String rename : release.split(" ", -1)) {
        renames = renames.then(rename.split(">", -1)[0], rename.split(">", -1)[1]);
      }
      aliases = new BlockRenames(renames, List.of()).over(aliases, names);
    }
    Map<String, String> stored = aliases;
    assertThat(names)
        .map(name -> stored.getOrDefault(name, name))
        .containsExactly(expected.split(" ", -1));
    assertThat(new BlockRenames(Renames.NONE, List.of()).over(stored, names)).isEqualTo(stored);
  }

  @Test
  void anyRenamesGiveFlatAliasesThatAToolLeavesAlone() {
    Random random = new Random(7);
    List<String> names = List.of("a", "b", "c", "a[1]", "b[1]", "c[1]", "a[2]", "b[2]", "c[2]");
    BlockRenames tool = new BlockRenames(Renames.NONE, List.of());
    for (int round = 0; round < 2000; round++) {
      Renames renames = Renames.NONE;
      for (int i = random.nextInt(5); i > 0; i--) {
        int from = random.nextInt(names.size());
        renames = renames.then(names.get(from), names.get((from + 1 + random.nextInt(8)) % 9));
      }
      BlockRenames game = new BlockRenames(renames, List.of());
      Map<String, String> once = game.over(Map.of(), names);
      assertThat(once.values()).as("%s", renames).noneMatch(once::containsKey);
      assertThat(game.over(once, names)).as("%s", renames).isEqualTo(once);
      assertThat(tool.over(once, names)).as("%s", renames).isEqualTo(once);
    }
  }

  @Test
  void anOldNameIsRefusedForSomethingNew_alsoOnceItsRenameIsLeftOut() {
    play();
    WorldOptions renamed = PLAIN.withBlockRename("grass", "lawn");
    assertRefused(renamed.withBlocks(List.of("lawn", "grass")), "'grass'", "'lawn'");
    assertRefused(renamed.withBlocks(List.of("lawn", "grass[tall]")), "'grass[tall]'");
    assertRefused(renamed.withBlockRename("weed", "grass"), "'weed'", "'grass'", "'lawn'");
    try (World world = Worlds.open(saves, renamed)) {
      assertThat(world.revision()).as("the refusals saved nothing").isEqualTo(2);
    }
    assertRefused(PLAIN.withBlocks(List.of("lawn", "grass")), "'grass'", "'lawn'");
  }

  @Test
  void aModThatReturns_getsItsBlocksBack() {
    play();
    WorldOptions removed = PLAIN.withBlockRename("pipe", "air[]").withBlockRename("grass", "lawn");
    Worlds.open(saves, removed).close();
    List<String> all = List.of("stairs[e]", "stairs[w]", "pipe[x]", "lawn");
    assertRefused(PLAIN.withBlocks(all), "'pipe[x]'", "withoutBlockRename");
    for (WorldOptions options : List.of(removed.withoutBlockRename("pipe"), PLAIN)) {
      try (World world = Worlds.open(saves, options.withBlocks(all))) {
        assertThat(shown(world)).isEqualTo(all);
        assertThat(Worlds.rows(world, "SELECT block FROM block_edits ORDER BY x")).isEqualTo(all);
      }
    }
  }

  @Test
  void aCreationThatIsRefused_leavesItsSlotFree() {
    WorldOptions reusing = PLAIN.withBlockRename("grass", "lawn").withBlocks(List.of("grass"));
    WorldSpec spec = WorldSpec.of(Seed.of(1), "flat", 1);
    assertThatThrownBy(() -> Worlds.saves(saves).create("w", spec, reusing))
        .hasMessageContaining("'lawn'");
    assertThat(Worlds.saves(saves).exists("w")).isFalse();
  }

  private void assertRefused(WorldOptions options, String... names) {
    assertThatThrownBy(() -> Worlds.open(saves, options).close())
        .isInstanceOf(WorldStoreException.Invalid.class)
        .hasMessageContainingAll(names);
  }
}

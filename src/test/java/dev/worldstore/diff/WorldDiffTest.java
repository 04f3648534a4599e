package dev.worldstore.diff;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.worldstore.Box;
import dev.worldstore.Change;
import dev.worldstore.ChunkPos;
import dev.worldstore.OperationType;
import dev.worldstore.Player;
import dev.worldstore.Property;
import dev.worldstore.RecordType;
import dev.worldstore.StoredChunk;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldStoreException;
import dev.worldstore.testing.Cli;
import dev.worldstore.testing.Outcome;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WorldDiffTest {
  private static final OperationType DIG = OperationType.of(7, "dig").withDouble("depth", 0, 9);
  private static final Box CHUNK = ChunkPos.of(2, 0, 0).box();

  @TempDir Path folder;
  private World first;
  private World second;

  @BeforeEach
  void buildTheSameWithOtherIds() {
    WorldOptions options = WorldOptions.defaults().withOperationTypes(DIG);
    first = Worlds.open(folder.resolve("a"), options.withBlocks(List.of("stone", "dirt")));
    second = Worlds.open(folder.resolve("b"), options.withBlocks(List.of("dirt", "stone")));
    for (World world : List.of(first, second)) {
      int[] blocks = new int[ChunkPos.VOLUME];
      Arrays.fill(blocks, world.blockId("dirt"));
      Change change = world.change("alice");
      change
          .fill(Box.of(0, 0, 0, 9, 9, 9), world.blockId("stone"))
          .putChunks(CHUNK, blocks, StoredChunk.Origin.CHANGED)
          .putLayer(CHUNK, "light", new byte[ChunkPos.VOLUME])
          .put(Player.TYPE, "al\nice", Player.NEW.withItem(0, Player.Item.of("gem", 1)));
      change.addOperation(DIG, 0.1);
      change.commit();
      world.flush();
    }
  }

  @AfterEach
  void close() {
    first.close();
    second.close();
  }

  /** Returns the differences, which a listing of the first world must give too. */
  private List<String> differences() {
    List<String> direct = new ArrayList<>();
    long count = WorldDiff.compare(first, second, each -> direct.add(each.toString()));
    Path listing = folder.resolve("listing");
    WorldDiff.writeListing(first, listing);
    List<String> listed = new ArrayList<>();
    WorldDiff.compare(listing, second, each -> listed.add(each.toString()));
    assertThat(listed).isEqualTo(direct).hasSize((int) count);
    return direct;
  }

  private void changeTheSecond() {
    byte[] light = new byte[ChunkPos.VOLUME];
    light[1] = (byte) 200;
    Change change = second.change("bob");
    change
        .set(Property.DIFFICULTY, "hard")
        .fill(Box.of(1, 1, 1, 3, 2, 4), second.blockId("dirt"))
        .removeEdit(9, 9, 9)
        .setBlock(-1, 33, 0, 0, second.blockId("stone"))
        .setBlock(33, 0, 0, second.blockId("stone"))
        .putLayer(CHUNK, "light", light)
        .putChunks(
            ChunkPos.of(3, 0, 0).box(), new int[ChunkPos.VOLUME], StoredChunk.Origin.GENERATED)
        .put(Player.TYPE, "al\nice", Player.NEW.withItem(0, Player.Item.of("gem", 2)))
        .put(RecordType.bytes("blob", 1), "b", new byte[] {1, 2});
    change.addOperation(DIG, 2);
    change.commit();
    second.flush();
  }

  @Test
  void namesEachKindOfDifferenceAndNothingElse() {
    assertThat(differences()).isEmpty();
    changeTheSecond();
    assertThat(differences())
        .containsExactly(
            "metadata difficulty: (none) -> hard",
            "edit 33,0,0 in dimension -1: (none) -> stone",
            "edit 1,1,1 to 3,2,4: stone -> dirt",
            "edit 9,9,9: stone -> (none)",
            "edit 33,0,0: (none) -> stone",
            "layer light 33,0,0: 0 -> 200",
            "chunk 3,0,0: (none) -> generated blocks",
            "blob 'b': (none) -> {\"version\":1,\"bytes\":\"0102\"}",
            "player 'al\nice' data.items[0].count: 1 -> 2",
            "operation 1: (none) -> {\"code\":7,\"values\":[2.0]}");
  }

  @Test
  void aListingHoldsEveryCellOfNoisyChunksAndEveryPage() {
    Random random = new Random(6);
    int[] blocks = random.ints(ChunkPos.VOLUME, 0, 2).toArray();
    for (World world : List.of(first, second)) {
      for (int i = 0; i < 1100; i++) {
        Change change = world.change("bob").setBlock(0, 100, i * 16, world.blockId("dirt"));
        change.addOperation(DIG, world == second && i == 1099 ? 1 : 0);
        change.put(RecordType.bytes("blob", 1), "b" + i % 70, new byte[1]).commit();
      }
      world.change("bob").putChunks(CHUNK, blocks, StoredChunk.Origin.CHANGED).commit();
      Arrays.setAll(blocks, cell -> cell == 17 ? blocks[cell] : 1 - blocks[cell]);
    }
    second.change("bob").removeEdit(0, 100, 1099 * 16).commit();
    assertThat(differences())
        .map(line -> line.substring(0, line.indexOf(':')))
        .containsExactly("edit 0,100,17584", "ground 33,0,1", "operation 1100 values[0]");
  }

  @Test
  void aListingMayBeResavedByAnEditorButNotBroken() throws IOException {
    Path listing = folder.resolve("listing");
    WorldDiff.writeListing(first, listing);
    String text = Files.readString(listing);
    Files.writeString(listing, "\uFEFF" + text.replace("\n", " \r\n\r\n"));
    assertThat(WorldDiff.compare(listing, second, each -> {})).isZero();

    for (String broken :
        List.of("<<<<<<< ours\n" + text, text + text, text.replace("9,9,9", "9,99,9"), "[1]")) {
      Files.writeString(listing, broken);
      assertThatThrownBy(() -> WorldDiff.compare(listing, second, each -> {}))
          .isInstanceOf(WorldStoreException.Invalid.class)
          .hasMessageContainingAll("listing", "line");
    }
  }

  @Test
  void theCommandShowsTheSame() {
    Path a = folder.resolve("a/w");
    Path b = folder.resolve("b/w");
    assertThat(Cli.run("diff", a, b).successfulLines()).containsExactly("No differences");
    JsonNode equal = Cli.json("diff", a, b);
    assertThat(equal.get("equal").asBoolean()).isTrue();

    changeTheSecond();
    Outcome outcome = Cli.run("diff", a, b, "--limit", 2);
    assertThat(outcome.exitCode()).isOne();
    assertThat(outcome.out().lines())
        .containsSequence(
            "blocks: 6 differences",
            "  edit 33,0,0 in dimension -1: (none) -> stone",
            "  edit 1,1,1 to 3,2,4: stone -> dirt",
            "  and 4 more")
        .hasSize(11);
    assertThat(Cli.run("diff", a, b, "--json").out()).contains("\"metadata difficulty\"");
    assertThat(Cli.run("diff", a, folder.resolve("none")).refusal(1)).contains("no world 'none'");
  }
}

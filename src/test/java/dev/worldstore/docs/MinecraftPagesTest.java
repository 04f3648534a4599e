package dev.worldstore.docs;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.worldstore.BlockPos;
import dev.worldstore.Saves;
import dev.worldstore.Seed;
import dev.worldstore.Terrain;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldSpec;
import dev.worldstore.importer.AnvilExporter;
import dev.worldstore.importer.ExportReport;
import dev.worldstore.importer.Importer;
import dev.worldstore.importer.NbtRecord;
import dev.worldstore.testing.Cli;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.kyori.adventure.nbt.TagStringIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the examples of docs/import.md, and of the Minecraft part of docs/export.md. */
class MinecraftPagesTest {
  @TempDir Path temp;

  @Test
  void aChestGoesOutAndComesIn_andTheQueryFindsItsDiamonds() throws IOException {
    Saves saves = Saves.in(temp);
    Path folder = temp.resolve("out");
    Terrain terrain = (dimension, x, y, z) -> 0;
    WorldOptions options =
        WorldOptions.defaults().withBlocks(List.of("air", "chest")).withTerrain(terrain);
    CompoundBinaryTag tag =
        TagStringIO.get()
            .asCompound(
                "{Items: [{Slot: 4b, id: 'minecraft:diamond', count: 9}, {Slot: 5b, id: dirt, count: 1}]}");
    try (World world = saves.create("my-world", WorldSpec.of(Seed.of(1), "void", 1), options)) {
      world
          .change("alice")
          .setBlock(10, 64, -3, 1)
          .attach(NbtRecord.BLOCK_ENTITY, BlockPos.of(10, 64, -3), NbtRecord.of(tag, 4440))
          .commit();
      world.flush();
      ExportReport report =
          AnvilExporter.run(saves, "my-world", folder, options, new Importer.Listener() {});
      assertThat(report.problems()).isEmpty();
    }
    Importer.run(folder, saves, "copy");

    String query = SqlBlocks.of("docs/import.md").get(0);
    assertThat(Cli.json("sql", temp.resolve("copy"), query))
        .singleElement()
        .satisfies(
            row -> assertThat(row).map(JsonNode::asInt).containsExactly(0, 10, 64, -3, 4, 9));
  }
}

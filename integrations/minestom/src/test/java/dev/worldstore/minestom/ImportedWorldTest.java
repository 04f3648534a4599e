package dev.worldstore.minestom;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.BlockPos;
import dev.worldstore.Change;
import dev.worldstore.Property;
import dev.worldstore.Saves;
import dev.worldstore.WorldOptions;
import dev.worldstore.importer.AnvilExporter;
import dev.worldstore.importer.Importer;
import dev.worldstore.importer.NbtRecord;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import net.kyori.adventure.nbt.BinaryTagIO;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.minestom.server.MinecraftServer;
import net.minestom.server.adventure.MinestomAdventure;
import net.minestom.server.coordinate.BlockVec;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.entity.EntityCreature;
import net.minestom.server.entity.EntityType;
import net.minestom.server.entity.ItemEntity;
import net.minestom.server.instance.InstanceContainer;
import net.minestom.server.instance.Weather;
import net.minestom.server.instance.block.Block;
import net.minestom.server.instance.block.BlockEntityType;
import net.minestom.server.inventory.Inventory;
import net.minestom.server.inventory.InventoryType;
import net.minestom.server.item.ItemStack;
import net.minestom.server.item.Material;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImportedWorldTest extends Game {
  private static final ItemStack GEMS = ItemStack.of(Material.DIAMOND, 3);
  private static final ItemStack HELMET = ItemStack.of(Material.IRON_HELMET);

  private Inventory chest() {
    return store.container(
        instance, new BlockVec(3, 0, 3), () -> new Inventory(InventoryType.CHEST_3_ROW, "Chest"));
  }

  @Test
  void aGameGoesOutToMinecraftsFormatAndIsPlayedOnFromThere(@TempDir Path out) throws IOException {
    join("alice").setHelmet(HELMET);
    instance.setBlock(3, 0, 3, Block.CHEST);
    chest().setItemStack(4, GEMS);
    new ItemEntity(GEMS).setInstance(instance, new Pos(1, 0, 14)).join();
    new EntityCreature(EntityType.COW).setInstance(instance, new Pos(14, 0, 1)).join();
    store.storeWhole(List.of(load(0, 0)));
    assertThat(world.get(Property.ofLong("data_version_max")))
        .hasValue((long) MinecraftServer.DATA_VERSION);
    stop();

    Path folder = out.resolve("anvil");
    AnvilExporter.run(
        Saves.in(saves), "w", folder, WorldOptions.defaults(), new Importer.Listener() {});
    setTimeAndRain(folder.resolve("level.dat"));
    Importer.run(folder, Saves.in(out), "imported");
    attach(Saves.in(out).open("imported"));

    assertThat(instance.getTime()).isEqualTo(18_000);
    assertThat(instance.getWeather()).isEqualTo(Weather.RAIN);
    assertThat(join("alice").getHelmet()).isEqualTo(HELMET);
    assertThat(chest().getItemStack(4)).isEqualTo(GEMS);
    tickUntil(() -> instance.getEntities().size() == 3);
    assertThat(instance.getEntities())
        .anyMatch(each -> each instanceof ItemEntity item && item.getItemStack().equals(GEMS))
        .anyMatch(each -> each.getEntityType().equals(EntityType.COW));
  }

  @Test
  void anOldChestThatIsCopiedInIsExportedWithTodaysCount(@TempDir Path out) throws IOException {
    InstanceContainer old = newInstance();
    old.setBlock(
        3,
        0,
        3,
        Block.CHEST.withNbt(
            MinestomAdventure.tagStringIO()
                .asCompound("{Items:[{Slot:0b,id:'minecraft:diamond',Count:3b}]}")));
    instance.getChunkLoader().saveChunks(List.of(old.loadChunk(0, 0).join()));
    goOutAndIn(out);

    assertThat((Object) blockAt(3, 0, 3).nbtOrEmpty().getList("Items").getCompound(0))
        .isEqualTo(
            MinestomAdventure.tagStringIO().asCompound("{Slot:0b,id:'minecraft:diamond',count:3}"));
  }

  @Test
  void anExportKnowsTheBlockEntityOfEveryBlock(@TempDir Path out) throws IOException {
    Change change = world.change("test");
    List<String> expected = new ArrayList<>();
    int cell = 0;
    for (Block block : Block.values()) {
      BlockPos at = BlockPos.of(cell & 15, cell >> 8, cell >> 4 & 15);
      cell++;
      change
          .setBlock(at.x(), at.y(), at.z(), world.blockId(block.name()))
          .attach(
              NbtRecord.BLOCK_ENTITY,
              at,
              NbtRecord.of(CompoundBinaryTag.empty().putString("on", block.name()), 0));
      BlockEntityType kind = block.registry().blockEntityType();
      if (kind != null) {
        expected.add(block.name() + "|" + kind.name());
      }
    }
    change.commit();
    goOutAndIn(out);

    assertThat(
            rows(
                "SELECT data->>'$.nbt.on', data->>'$.nbt.id' AS kind FROM records WHERE type = 'block_entity' AND kind NOT NULL"))
        .containsExactlyInAnyOrderElementsOf(expected);
  }

  private void goOutAndIn(Path out) throws IOException {
    stop();
    AnvilExporter.run(Saves.in(saves), "w", out.resolve("anvil"));
    Importer.run(out.resolve("anvil"), Saves.in(out), "imported");
    attach(Saves.in(out).open("imported"));
  }

  private static void setTimeAndRain(Path file) throws IOException {
    CompoundBinaryTag level = BinaryTagIO.reader().read(file, BinaryTagIO.Compression.GZIP);
    CompoundBinaryTag data =
        level.getCompound("Data").putLong("DayTime", 18_000).putBoolean("raining", true);
    BinaryTagIO.writer().write(level.put("Data", data), file, BinaryTagIO.Compression.GZIP);
  }
}

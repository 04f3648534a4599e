package dev.worldstore.minestom;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Saves;
import dev.worldstore.Seed;
import dev.worldstore.World;
import dev.worldstore.WorldSpec;
import java.nio.file.Path;
import net.minestom.server.MinecraftServer;
import net.minestom.server.coordinate.BlockVec;
import net.minestom.server.entity.Player;
import net.minestom.server.instance.InstanceContainer;
import net.minestom.server.instance.LightingChunk;
import net.minestom.server.instance.block.Block;
import net.minestom.server.inventory.Inventory;
import net.minestom.server.inventory.InventoryType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the examples of docs/minestom.md. */
class ManualTest extends Game {
  @Test
  void openingAChest() {
    Player player = join("alice");
    BlockVec block = new BlockVec(3, 0, 3);
    instance.setBlock(block, Block.CHEST);

    Inventory chest =
        store.container(instance, block, () -> new Inventory(InventoryType.CHEST_3_ROW, "Chest"));
    player.openInventory(chest);

    assertThat(store.container(instance, block, () -> new Inventory(InventoryType.HOPPER, "")))
        .isSameAs(player.getOpenInventory());
  }

  @Test
  void attaching(@TempDir Path folder) {
    InstanceContainer instance = MinecraftServer.getInstanceManager().createInstanceContainer();
    instance.setChunkSupplier(LightingChunk::new);
    instance.setGenerator(unit -> unit.modifier().fillHeight(0, 64, Block.STONE));

    World world = Saves.in(folder).openOrCreate("main", WorldSpec.of(Seed.parse("0"), "flat", 1));
    InstanceStore store = InstanceStore.attach(world, instance);

    instance.setBlock(0, 64, 0, Block.TORCH); // committed when the tick ends

    store.close(); // in a shutdown task
    world.close();

    MinecraftServer.getInstanceManager().unregisterInstance(instance);
    try (World saved = Saves.in(folder).open("main")) {
      assertThat(saved.blockName(saved.getBlock(0, 64, 0))).isEqualTo("minecraft:torch");
    }
  }
}

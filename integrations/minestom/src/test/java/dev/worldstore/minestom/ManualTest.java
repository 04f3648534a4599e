package dev.worldstore.minestom;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Saves;
import dev.worldstore.Seed;
import dev.worldstore.World;
import dev.worldstore.WorldSpec;
import java.nio.file.Path;
import net.minestom.server.MinecraftServer;
import net.minestom.server.instance.InstanceContainer;
import net.minestom.server.instance.LightingChunk;
import net.minestom.server.instance.block.Block;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the example of docs/minestom.md. */
class ManualTest {
  @BeforeAll
  static void startMinestom() {
    Game.startMinestom();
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

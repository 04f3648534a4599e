package dev.worldstore.minestom.server;

import dev.worldstore.Position;
import dev.worldstore.Property;
import dev.worldstore.Saves;
import dev.worldstore.Seed;
import dev.worldstore.World;
import dev.worldstore.WorldSpec;
import dev.worldstore.WorldStoreException;
import dev.worldstore.minestom.InstanceStore;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import net.minestom.server.MinecraftServer;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.instance.InstanceContainer;
import net.minestom.server.instance.LightingChunk;
import net.minestom.server.instance.block.Block;

/** Serves one world: a flat one that it creates, or an imported one. */
public final class ExampleServer {
  private static final WorldSpec FLAT = WorldSpec.of(Seed.parse("0"), "minestom-flat", 1);
  private static final int GROUND = 64;

  private ExampleServer() {}

  /** Starts the server; {@code --help} lists the arguments. */
  public static void main(String[] args) {
    if (List.of(args).contains("--help")) {
      System.out.println(Options.USAGE);
      return;
    }
    Options options;
    try {
      options = Options.parse(args);
    } catch (IllegalArgumentException e) {
      System.err.println(e.getMessage() + "\n" + Options.USAGE);
      System.exit(2);
      return;
    }
    try {
      serve(options);
    } catch (WorldStoreException | IllegalStateException e) {
      System.err.println(e.getMessage());
      System.exit(1);
    }
  }

  private static void serve(Options options) {
    World world = open(options.world());
    MinecraftServer server = MinecraftServer.init();
    InstanceContainer instance = MinecraftServer.getInstanceManager().createInstanceContainer();
    instance.setChunkSupplier(LightingChunk::new);
    if (world.spec().generator().equals(FLAT.generator())) {
      instance.setGenerator(
          unit -> {
            unit.modifier().fillHeight(0, GROUND - 1, Block.DIRT);
            unit.modifier().fillHeight(GROUND - 1, GROUND, Block.GRASS_BLOCK);
          });
    }
    InstanceStore store = InstanceStore.attach(world, instance);
    MinecraftServer.getSchedulerManager()
        .buildShutdownTask(
            () -> {
              try (world) {
                store.close();
              }
            });

    // First, since it may refuse to let a block be broken.
    Chests.install(MinecraftServer.getGlobalEventHandler(), store);
    Survival.install(MinecraftServer.getGlobalEventHandler(), spawnOf(world, instance));
    HistoryCommands.install(world, store, options::isOperator);
    ArenaCommand.install(store, options::isOperator);
    try {
      server.start(new InetSocketAddress(options.address(), options.port()));
    } catch (RuntimeException e) {
      world.close();
      throw new IllegalStateException(
          "Cannot listen on port " + options.port() + ": " + e.getMessage(), e);
    }
    System.out.println(
        "Listening on "
            + options.address().getHostAddress()
            + ":"
            + MinecraftServer.getServer().getPort());
  }

  private static World open(Path folder) {
    Path absolute = folder.toAbsolutePath().normalize();
    Saves saves = Saves.in(Objects.requireNonNullElse(absolute.getParent(), absolute));
    String slot = String.valueOf(absolute.getFileName());
    return saves.exists(slot) ? saves.open(slot) : saves.create(slot, FLAT);
  }

  /** An imported region may have no spawn, and nothing at the origin. */
  private static Pos spawnOf(World world, InstanceContainer instance) {
    Position saved = world.get(Property.SPAWN).orElse(null);
    if (saved != null) {
      return new Pos(saved.x(), saved.y(), saved.z());
    }
    return world.storedChunks(null, 1).stream()
        .filter(chunk -> chunk.dimension() == 0 && instance.generator() == null)
        .map(chunk -> instance.loadChunk(chunk.x(), chunk.z()).join())
        .map(
            chunk ->
                chunk
                    .toPosition()
                    .add(8.5, chunk.motionBlockingHeightmap().getHeight(8, 8) + 1, 8.5)
                    .asPos())
        .findFirst()
        .orElse(new Pos(0.5, GROUND, 0.5));
  }
}

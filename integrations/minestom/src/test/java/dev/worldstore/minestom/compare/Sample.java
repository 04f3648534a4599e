package dev.worldstore.minestom.compare;

import dev.worldstore.Saves;
import dev.worldstore.importer.Importer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import net.kyori.adventure.key.Key;
import net.minestom.server.MinecraftServer;
import net.minestom.server.instance.Chunk;
import net.minestom.server.instance.ChunkLoader;
import net.minestom.server.instance.InstanceContainer;
import net.minestom.server.instance.anvil.AnvilLoader;
import net.minestom.server.tag.Tag;

/** A scratch copy of an Anvil world's overworld, and its import. Making one starts Minestom. */
final class Sample implements AutoCloseable {
  record At(int x, int z) {}

  static final Key OVERWORLD = Key.key("minecraft:overworld");
  static final String SLOT = "imported";

  final Path scratch;
  final Path anvil;
  final Saves saves;

  /** The chunks whose status in the region file is "full", as AnvilLoader reads it. */
  final List<At> finished = new ArrayList<>();

  Sample(Path source) throws IOException {
    MinecraftServer.init();
    MinecraftServer.process().dispatcher().start();
    // Either loader reports a failure there and goes on, which would make the figures wrong.
    MinecraftServer.getExceptionManager()
        .setExceptionHandler(
            failure -> {
              failure.printStackTrace();
              Runtime.getRuntime().halt(1);
            });
    // On the project's disk: the temporary folder may be in memory, where a sync costs nothing.
    scratch = Files.createTempDirectory(Path.of(System.getProperty("scratch", ".")), "sample");
    anvil = scratch.resolve("anvil");
    saves = Saves.in(scratch.resolve("saves"));
    Importer.run(source, saves, SLOT);
    Path regions = Files.createDirectories(anvil.resolve("dimensions/minecraft/overworld/region"));
    for (Path file : files(source.resolve("region"))) {
      Files.write(regions.resolve(file.getFileName()), Files.readAllBytes(file));
      findFinished(file.getFileName().toString().split("\\.", -1));
    }
  }

  private void findFinished(String[] name) {
    ChunkLoader loader = new AnvilLoader(anvil, OVERWORLD);
    InstanceContainer instance = newInstance();
    for (int i = 0; i < 1024; i++) {
      At at =
          new At(Integer.parseInt(name[1]) * 32 + i % 32, Integer.parseInt(name[2]) * 32 + i / 32);
      Chunk chunk = loader.loadChunk(instance, at.x, at.z);
      if (chunk != null && "minecraft:full".equals(chunk.getTag(Tag.String("Status")))) {
        finished.add(at);
      }
    }
    drop(instance);
  }

  static InstanceContainer newInstance() {
    return MinecraftServer.getInstanceManager().createInstanceContainer();
  }

  /** Asks for all at once, as a server does for a player who joins. */
  List<Chunk> loadAll(InstanceContainer instance) {
    List<CompletableFuture<Chunk>> loads =
        finished.stream().map(at -> instance.loadChunk(at.x, at.z)).toList();
    return loads.stream().map(CompletableFuture::join).toList();
  }

  static void drop(InstanceContainer instance) {
    MinecraftServer.getInstanceManager().unregisterInstance(instance);
    // The dispatcher holds on to unloaded chunks until it ticks.
    MinecraftServer.process().ticker().tick(System.nanoTime());
  }

  static List<Path> files(Path folder) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(Files::isRegularFile).sorted().toList();
    }
  }

  static void delete(Path folder) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      for (Path path : all.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }

  @Override
  public void close() throws IOException {
    MinecraftServer.process().dispatcher().shutdown();
    delete(scratch);
  }
}

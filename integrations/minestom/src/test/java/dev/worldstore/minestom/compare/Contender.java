package dev.worldstore.minestom.compare;

import dev.worldstore.Saves;
import dev.worldstore.Seed;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldSpec;
import dev.worldstore.minestom.InstanceStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import net.minestom.server.instance.InstanceContainer;
import net.minestom.server.instance.anvil.AnvilLoader;

/** One of the loaders in the benchmark. */
interface Contender {
  /** Fills an empty folder with the sample in this loader's format. */
  void copy(Sample sample, Path folder) throws IOException;

  /** Gives an instance the world in a folder, or a new one there; returns what closes it. */
  Runnable open(Path folder, InstanceContainer instance);

  /** Minestom's own loader, with a thread for each chunk as it comes, or with one in all. */
  record Anvil(boolean parallel) implements Contender {
    @Override
    public void copy(Sample sample, Path folder) throws IOException {
      for (Path file : Sample.files(sample.anvil)) {
        Path target = folder.resolve(sample.anvil.relativize(file));
        Files.createDirectories(target.getParent());
        Files.copy(file, target);
      }
    }

    @Override
    public Runnable open(Path folder, InstanceContainer instance) {
      instance.setChunkLoader(
          new AnvilLoader(folder, Sample.OVERWORLD) {
            @Override
            public boolean supportsParallelLoading() {
              return parallel;
            }

            @Override
            public boolean supportsParallelSaving() {
              return parallel;
            }
          });
      return () -> {};
    }
  }

  /** The adapter, with the library's default options but for backups, which AnvilLoader lacks. */
  record Store() implements Contender {
    @Override
    public void copy(Sample sample, Path folder) throws IOException {
      Path slot = Files.createDirectories(folder.resolve(Sample.SLOT));
      Path imported = sample.scratch.resolve("saves").resolve(Sample.SLOT);
      for (Path file : Sample.files(imported)) {
        if (file.getParent().equals(imported)) {
          Files.copy(file, slot.resolve(file.getFileName()));
        }
      }
    }

    @Override
    public Runnable open(Path folder, InstanceContainer instance) {
      Saves saves = Saves.in(folder);
      WorldOptions options = WorldOptions.defaults().withBackups(false);
      World world =
          saves.exists(Sample.SLOT)
              ? saves.open(Sample.SLOT, options)
              : saves.create(Sample.SLOT, WorldSpec.of(Seed.parse("0"), "minecraft", 1), options);
      InstanceStore store = InstanceStore.attach(world, instance);
      return () -> {
        store.close();
        world.close();
      };
    }
  }
}

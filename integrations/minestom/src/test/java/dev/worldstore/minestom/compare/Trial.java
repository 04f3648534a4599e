package dev.worldstore.minestom.compare;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.minestom.server.instance.Chunk;
import net.minestom.server.instance.InstanceContainer;
import net.minestom.server.instance.block.Block;
import net.minestom.server.network.ConnectionState;
import net.minestom.server.network.packet.server.SendablePacket;

/** One loader's rounds of the benchmark. Each round starts from a fresh copy of the sample. */
final class Trial {
  enum Step {
    OPEN("Open the world"),
    LOAD("Load all chunks"),
    PACKETS("Then build their packets"),
    SAVE_UNCHANGED("Save all chunks, unchanged"),
    WRITE("Write all chunks into a new world"),
    EDITS("Make 1,000 scattered edits and save");

    final String title;

    Step(String title) {
      this.title = title;
    }
  }

  private static final int EDITS = 1000;
  private static final OperatingSystemMXBean SYSTEM =
      ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);

  final Contender contender;
  long sampleBytes;
  long writtenBytes;
  int editedChunks;

  private final Sample sample;
  private final Map<Step, List<Long>> wallNanos = new EnumMap<>(Step.class);
  private final Map<Step, List<Long>> cpuNanos = new EnumMap<>(Step.class);

  Trial(Contender contender, Sample sample) {
    this.contender = contender;
    this.sample = sample;
  }

  void forget() {
    wallNanos.clear();
    cpuNanos.clear();
  }

  double medianMillis(Step step) {
    List<Long> sorted = wallNanos.get(step).stream().sorted().toList();
    return sorted.get(sorted.size() / 2) / 1e6;
  }

  /** A mean, since the system counts a process's time in steps of 10 ms. */
  double meanCpuMillis(Step step) {
    return cpuNanos.get(step).stream().mapToLong(Long::longValue).average().orElseThrow() / 1e6;
  }

  /** Runs each step once; with {@code check}, also reads back what was saved. */
  void round(boolean check) throws IOException {
    Path folder = Files.createDirectory(sample.scratch.resolve("round"));
    Path main = Files.createDirectory(folder.resolve("main"));
    Path fresh = Files.createDirectory(folder.resolve("fresh"));
    contender.copy(sample, main);
    sampleBytes = bytes(main);
    InstanceContainer instance = Sample.newInstance();
    Runnable close = time(Step.OPEN, () -> contender.open(main, instance));
    List<Chunk> chunks = time(Step.LOAD, () -> sample.loadAll(instance));
    time(
        Step.PACKETS,
        () ->
            chunks.stream()
                .map(
                    c ->
                        SendablePacket.extractServerPacket(
                            ConnectionState.PLAY, c.getFullDataPacket()))
                .toList());
    // AnvilLoader would also write back structures and scheduled ticks, which the import leaves
    // out.
    chunks.forEach(chunk -> chunk.tagHandler().updateContent(CompoundBinaryTag.empty()));
    time(Step.SAVE_UNCHANGED, () -> instance.saveChunksToStorage().join());
    write(chunks, fresh, check);
    time(Step.EDITS, () -> editAndSave(instance, chunks));
    close.run();
    Sample.drop(instance);
    if (check) {
      requireSaved(chunks, main);
    }
    Sample.delete(folder);
  }

  private void write(List<Chunk> chunks, Path folder, boolean check) throws IOException {
    InstanceContainer target = Sample.newInstance();
    Runnable close = contender.open(folder, target);
    time(
        Step.WRITE,
        () -> {
          target.getChunkLoader().saveChunks(chunks);
          return target;
        });
    close.run();
    Sample.drop(target);
    writtenBytes = bytes(folder);
    if (check) {
      requireSaved(chunks, folder);
    }
  }

  /** Digs or builds anywhere from the bottom of the world to just above the ground. */
  private Set<Chunk> editAndSave(InstanceContainer instance, List<Chunk> chunks) {
    Random random = new Random(1);
    Set<Chunk> edited = new LinkedHashSet<>();
    for (int i = 0; i < EDITS; i++) {
      Chunk chunk = chunks.get(random.nextInt(chunks.size()));
      int x = chunk.getChunkX() << 4 | random.nextInt(16);
      int z = chunk.getChunkZ() << 4 | random.nextInt(16);
      int y = random.nextInt(-64, 80);
      instance.setBlock(x, y, z, instance.getBlock(x, y, z).isAir() ? Block.OAK_PLANKS : Block.AIR);
      edited.add(chunk);
    }
    instance.getChunkLoader().saveChunks(edited);
    editedChunks = edited.size();
    return edited;
  }

  private void requireSaved(List<Chunk> expected, Path folder) {
    InstanceContainer instance = Sample.newInstance();
    Runnable close = contender.open(folder, instance);
    List<Chunk> actual = sample.loadAll(instance);
    for (int i = 0; i < actual.size(); i++) {
      Chunk before = expected.get(i);
      for (int y = before.getMinSection(); y < before.getMaxSection(); y++) {
        var saved = actual.get(i).getSection(y).blockPalette();
        before
            .getSection(y)
            .blockPalette()
            .getAll(
                (x, up, z, state) -> {
                  if (saved.get(x, up, z) != state) {
                    throw new AssertionError(contender + " did not save " + before);
                  }
                });
      }
    }
    close.run();
    Sample.drop(instance);
  }

  private <T> T time(Step step, Supplier<T> work) {
    System.gc();
    long cpu = SYSTEM.getProcessCpuTime();
    long wall = System.nanoTime();
    T result = work.get();
    wallNanos.computeIfAbsent(step, unused -> new ArrayList<>()).add(System.nanoTime() - wall);
    cpuNanos
        .computeIfAbsent(step, unused -> new ArrayList<>())
        .add(SYSTEM.getProcessCpuTime() - cpu);
    return result;
  }

  private static long bytes(Path folder) throws IOException {
    long sum = 0;
    for (Path file : Sample.files(folder)) {
      sum += Files.size(file);
    }
    return sum;
  }
}

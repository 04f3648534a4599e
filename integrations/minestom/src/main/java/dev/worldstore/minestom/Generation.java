package dev.worldstore.minestom;

import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import net.minestom.server.MinecraftServer;
import net.minestom.server.coordinate.CoordConversion;
import net.minestom.server.coordinate.Point;
import net.minestom.server.instance.Chunk;
import net.minestom.server.instance.block.Block;
import net.minestom.server.instance.generator.GenerationUnit;
import net.minestom.server.instance.generator.Generator;
import net.minestom.server.instance.generator.GeneratorImpl;
import net.minestom.server.instance.generator.GeneratorImpl.GenSection;

/**
 * Runs a generator on a new chunk. Minestom would write its forks straight into the neighbours,
 * over their edits, and then forget them.
 */
final class Generation {
  private Generation() {}

  /** Fills the column's chunk, and returns the forks' blocks by the column that they fall in. */
  static Map<Column.Key, Int2ObjectMap<Block>> run(Generator generator, Column column) {
    Chunk chunk = column.chunk;
    GenSection[] sections =
        chunk.getSections().stream()
            .map(section -> new GenSection(section.blockPalette(), section.biomePalette()))
            .toArray(GenSection[]::new);
    GeneratorImpl.UnitImpl unit =
        GeneratorImpl.chunk(
            MinecraftServer.getBiomeRegistry(),
            sections,
            chunk.getChunkX(),
            chunk.getMinSection(),
            chunk.getChunkZ());
    try {
      generator.generate(unit);
    } catch (RuntimeException e) {
      // As in Minestom, the chunk loads with what the generator has made so far.
      MinecraftServer.getExceptionManager().handleException(e);
    }
    Int2ObjectMap<Block> own = new Int2ObjectOpenHashMap<>();
    for (int i = 0; i < sections.length; i++) {
      addBlocksWithData(sections[i], (chunk.getMinSection() + i) << 4, own);
    }
    chunk.lockWriteLock();
    try {
      own.forEach(column::setUnseen);
    } finally {
      chunk.unlockWriteLock();
    }
    return forksOf(unit, column);
  }

  private static Map<Column.Key, Int2ObjectMap<Block>> forksOf(
      GeneratorImpl.UnitImpl unit, Column column) {
    Map<Column.Key, Int2ObjectMap<Block>> forks = new HashMap<>();
    for (GenerationUnit fork : unit.forks()) {
      for (GenerationUnit part : ((GeneratorImpl.AreaModifierImpl) fork.modifier()).sections()) {
        GenSection section = ((GeneratorImpl.SectionModifierImpl) part.modifier()).genSection();
        Point start = part.absoluteStart();
        if (section.blocks().count() == 0 || !column.hasSection(start.sectionY())) {
          continue;
        }
        Int2ObjectMap<Block> cells =
            forks.computeIfAbsent(
                new Column.Key(column.key.dimension(), start.chunkX(), start.chunkZ()),
                unused -> new Int2ObjectOpenHashMap<>());
        // A fork holds each state plus 1, so that it can tell air from no write.
        section
            .blocks()
            .getAllPresent(
                (x, y, z, value) ->
                    cells.put(
                        Column.Key.cell(x, start.blockY() + y, z),
                        Objects.requireNonNull(Block.fromStateId(value - 1))));
        addBlocksWithData(section, start.blockY(), cells);
      }
    }
    return forks;
  }

  private static void addBlocksWithData(GenSection section, int baseY, Int2ObjectMap<Block> cells) {
    for (Int2ObjectMap.Entry<Block> entry : section.specials().int2ObjectEntrySet()) {
      Point at = CoordConversion.chunkBlockIndexGetGlobal(entry.getIntKey(), 0, 0);
      cells.put(Column.Key.cell(at.blockX(), baseY + at.blockY(), at.blockZ()), entry.getValue());
    }
  }
}

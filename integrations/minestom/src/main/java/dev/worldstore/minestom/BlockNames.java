package dev.worldstore.minestom;

import dev.worldstore.World;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import net.kyori.adventure.key.Key;
import net.minestom.server.instance.block.Block;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Translates between the world's block ids and Minestom's block states. Thread-safe. */
final class BlockNames {
  /**
   * What a saved block looks like in the game.
   *
   * @param unknownName the saved name, if the block only stands in for it
   */
  record Shown(Block block, @Nullable String unknownName) {}

  private static final Logger LOG = LoggerFactory.getLogger(InstanceStore.class);

  // It cannot be mined, so no player destroys by accident what a later version would show.
  private static final Block STAND_IN = Block.BEDROCK;

  private final World world;
  private final Map<Integer, Shown> shownById = new ConcurrentHashMap<>();
  // Each state's id plus 1. Threads that race write the same value.
  private final int[] idByState = new int[Block.statesCount()];

  BlockNames(World world) {
    this.world = world;
  }

  int idOf(int stateId) {
    int id = idByState[stateId] - 1;
    if (id < 0) {
      Block block = Block.fromStateId(stateId);
      id = world.blockId(nameOf(block == null ? Block.AIR : block));
      idByState[stateId] = id + 1;
    }
    return id;
  }

  Shown shown(int id) {
    Shown known = shownById.get(id);
    return known != null ? known : shownById.computeIfAbsent(id, i -> parse(world.blockName(i)));
  }

  /** The properties are sorted, as the importer writes them. */
  static String nameOf(Block block) {
    StringJoiner properties = new StringJoiner(",", "[", "]").setEmptyValue("");
    new TreeMap<>(block.properties()).forEach((key, value) -> properties.add(key + "=" + value));
    return block.name() + properties;
  }

  private static Shown parse(String name) {
    int bracket = name.endsWith("]") ? name.indexOf('[') : -1;
    String key = bracket < 0 ? name : name.substring(0, bracket);
    Block block = Key.parseable(key) ? Block.fromKey(key) : null;
    if (block == null) {
      return standIn(STAND_IN, name);
    }
    boolean exact = true;
    if (bracket >= 0) {
      for (String property : name.substring(bracket + 1, name.length() - 1).split(",", -1)) {
        int equals = property.indexOf('=');
        try {
          block =
              block.withProperty(
                  property.substring(0, Math.max(equals, 0)), property.substring(equals + 1));
        } catch (IllegalArgumentException unknownProperty) {
          exact = false;
        }
      }
    }
    return exact ? new Shown(block, null) : standIn(block, name);
  }

  private static Shown standIn(Block block, String name) {
    LOG.warn("The block {} is unknown here. It is kept, and shown as {}", name, block.state());
    return new Shown(block, name);
  }
}

package dev.worldstore.importer;

import java.util.List;
import java.util.Map;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import org.jspecify.annotations.Nullable;

/**
 * Gives a block entity the {@code id} of its block's kind, without which Minecraft drops it with
 * its items. A Polar world has the key of a server's own handler there, or nothing.
 */
final class BlockEntityIds {
  private static final String MINECRAFT = "minecraft:";

  /** Where the Minestom adapter looks for a handler whose key is not the id. */
  private static final String HANDLER = "worldstore:handler";

  /** The kinds whose blocks' names end in theirs. Each comes before any that its name ends in. */
  private static final List<String> KINDS =
      List.of(
          """
          banner barrel beacon bed beehive bell blast_furnace brewing_stand calibrated_sculk_sensor
          campfire ender_chest trapped_chest chest chiseled_bookshelf command_block comparator conduit
          copper_golem_statue crafter creaking_heart daylight_detector decorated_pot dispenser dropper
          enchanting_table end_gateway end_portal furnace hanging_sign hopper jigsaw jukebox lectern
          sculk_catalyst sculk_sensor sculk_shrieker shelf shulker_box sign skull smoker structure_block
          test_block test_instance_block trial_spawner vault"""
              .split("\\s"));

  private static final Map<String, String> OTHER_KINDS =
      Map.of(
          "bee_nest", "beehive",
          "moving_piston", "piston",
          "spawner", "mob_spawner",
          "suspicious_gravel", "brushable_block",
          "suspicious_sand", "brushable_block");

  private BlockEntityIds() {}

  /** An id that came in an Anvil chunk stays, as it may be a mod's. */
  static CompoundBinaryTag withId(
      CompoundBinaryTag tag, String block, boolean fromAnvil, String record, Tally tally) {
    String id = tag.getString("id");
    if (fromAnvil && !id.isEmpty()) {
      return tag;
    }
    String name = plain(block.split("\\[", 2)[0]);
    String kind = kindOf(name);
    if (kind == null) {
      if (id.isEmpty() || (plain(id).contains(":") && !name.contains(":"))) {
        tally.note(
            "Minecraft will drop the block entity "
                + record
                + ", as no id is known for "
                + name
                + ".");
      }
      return tag;
    }
    if (plain(id).equals(kind)) {
      return tag;
    }
    boolean isHandler = !id.isEmpty() && tag.get(HANDLER) == null;
    return (isHandler ? tag.putString(HANDLER, id) : tag).putString("id", MINECRAFT + kind);
  }

  private static @Nullable String kindOf(String block) {
    if (block.contains(":") || block.equals("piston_head")) {
      return null;
    }
    return block.endsWith("_head")
        ? "skull"
        : KINDS.stream()
            .filter(kind -> block.equals(kind) || block.endsWith("_" + kind))
            .findFirst()
            .orElse(OTHER_KINDS.get(block));
  }

  private static String plain(String name) {
    return name.startsWith(MINECRAFT) ? name.substring(MINECRAFT.length()) : name;
  }
}

package dev.worldstore.minestom;

import dev.worldstore.BlockPos;
import dev.worldstore.importer.NbtRecord;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import net.minestom.server.instance.block.Block;

/**
 * What has changed in a container since the last commit. It is saved as a record alone, so that a
 * rollback of blocks does not refill the chest and leave the thief their copy.
 *
 * @param generated whether the world does not have the container yet, as the generator made it
 * @param actors who last changed each slot
 */
record Refill(Block before, Block after, boolean generated, Map<Integer, String> actors) {
  Refill then(Block block, Set<Integer> slots, Actor actor) {
    Map<Integer, String> all = new HashMap<>(actors);
    slots.forEach(slot -> all.put(slot, actor.name()));
    return new Refill(before, block, generated, all);
  }

  boolean isByServer() {
    return actors.values().stream().allMatch(Actor.SERVER.name()::equals);
  }

  /** Gives each actor's change the container with that actor's slots, and those of earlier ones. */
  void writeTo(TickChanges changes, BlockPos at) {
    NbtRecord from = BlockEntities.recordOf(before);
    NbtRecord to = BlockEntities.recordOf(after);
    for (String actor : Set.copyOf(actors.values())) {
      Predicate<NbtRecord.Stack> later =
          stack -> TickChanges.ORDER.compare(actors.getOrDefault(stack.slot(), actor), actor) > 0;
      List<NbtRecord.Stack> stacks =
          Stream.concat(
                  to.stacks().stream().filter(later.negate()), from.stacks().stream().filter(later))
              .sorted(Comparator.comparingInt(NbtRecord.Stack::slot))
              .toList();
      changes
          .by(actor)
          .attach(
              BlockEntities.TYPE,
              at,
              new NbtRecord(null, to.dataVersion(), to.countTag(), stacks, to.nbt()));
    }
  }
}

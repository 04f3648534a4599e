package quarry;

import static quarry.Content.CRATES;
import static quarry.Content.MINERS;

import dev.worldstore.BlockPos;
import dev.worldstore.Change;
import dev.worldstore.World;

/** The rules. Each action is one change, so a crash keeps all of it or none of it. */
record Game(World world) {
  /** Moves a block from the ground into the miner's bag. */
  String dig(String name, BlockPos at) {
    Change change = world.change(name);
    int block = change.getBlock(at);
    if (block == Ground.AIR || block == Ground.CRATE) {
      return "There is nothing to dig.";
    }
    Miner miner = change.get(MINERS, name).orElse(Miner.NEW).afterDigging(world.blockName(block));
    change.setBlock(at, Ground.AIR);
    change.put(MINERS, name, miner);
    change.commit();
    return miner.describe();
  }

  /** Builds a crate, and empties the miner's bag into it. */
  String store(String name, BlockPos at) {
    Change change = world.change(name);
    if (change.getBlock(at) != Ground.AIR) {
      return "There is no room.";
    }
    Miner miner = change.get(MINERS, name).orElse(Miner.NEW);
    change.setBlock(at, Ground.CRATE);
    change.attach(CRATES, at, miner.bag());
    change.put(MINERS, name, miner.carrying(Bag.EMPTY));
    change.commit();
    return "crate: " + miner.bag().counts();
  }

  /** Empties a crate into the miner's bag. */
  String take(String name, BlockPos at) {
    Change change = world.change(name);
    Bag crate = change.getAttached(CRATES, at).orElse(null);
    if (crate == null) {
      return "There is no crate.";
    }
    Miner before = change.get(MINERS, name).orElse(Miner.NEW);
    Miner miner = before.carrying(before.bag().plus(crate));
    change.attach(CRATES, at, Bag.EMPTY);
    change.put(MINERS, name, miner);
    change.commit();
    return miner.describe();
  }

  String look(BlockPos at) {
    String block = world.blockName(world.getBlock(at));
    return block
        + world.repository(CRATES).attachedTo(at).map(bag -> ": " + bag.counts()).orElse("");
  }
}

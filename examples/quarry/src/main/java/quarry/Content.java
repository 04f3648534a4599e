package quarry;

import dev.worldstore.RecordType;
import dev.worldstore.Seed;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldSpec;
import java.util.List;

/** What the game saves, and under which names. */
final class Content {
  static final WorldSpec SPEC = WorldSpec.of(Seed.of(7), "ground", 1);

  static final RecordType<Miner> MINERS =
      RecordType.json("miner", 2, Miner.class)
          .withStacks("bag.stacks", "item", "count")
          .withUpgrade(1, json -> json.put("experience", 10 * (Long) json.remove("blocksDug")));

  static final RecordType<Bag> CRATES =
      RecordType.json("crate", 1, Bag.class).withStacks("stacks", "item", "count");

  static final WorldOptions OPTIONS =
      WorldOptions.defaults()
          .withBlocks(List.of("air", "granite", "gold", "crate"))
          .withBlockRename("rock", "granite")
          .withItemRename("rock", "granite")
          .withTerrainFrom(world -> new Ground(world.spec().seed().value()))
          .withRecordTypes(MINERS, CRATES);

  private Content() {}
}

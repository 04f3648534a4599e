package dev.worldstore.importer;

/** The first {@code DataVersion} with each of Minecraft's changes of format. */
final class DataVersions {
  /** 1.13: blocks have names. */
  static final int NAMED_BLOCKS = 1451;

  /** 1.14: the game works out missing light. */
  static final int OPTIONAL_LIGHT = 1901;

  /** 1.15: a biome for each 4×4×4 blocks. */
  static final int CUBIC_BIOMES = 2203;

  /** 1.16: a player's dimension has a name. */
  static final int NAMED_DIMENSIONS = 2537;

  /** 1.16: no index straddles two words. */
  static final int PADDED_WORDS = 2529;

  /** 1.17: entities have their own region files. */
  static final int ENTITY_FILES = 2681;

  /** 1.17: a data pack can set a world's height. */
  static final int CUSTOM_HEIGHT = 2685;

  /** 1.18: sections hold {@code block_states} and {@code biomes}. */
  static final int SECTION_BIOMES = 2834;

  /** 1.18: a chunk has no {@code Level} tag. */
  static final int FLAT_CHUNKS = 2844;

  /** 1.19: generators share the world's seed. */
  static final int SHARED_SEED = 3105;

  /** 1.20: a status has a namespace. */
  static final int NAMESPACED_STATUS = 3463;

  /** 1.20.5: items have {@code count} and {@code components}. */
  static final int ITEM_COMPONENTS = 3819;

  /** 1.21.5: a player's armour and off hand are under {@code equipment}. */
  static final int EQUIPMENT = 4325;

  /** 26.3: palettes leave out a block's default state. */
  static final int DEFAULT_STATES = 5023;

  static final int V1_15_2 = 2230;
  static final int V1_21_8 = 4440;

  /** What an export claims for a world that names no version. */
  static final int ASSUMED = V1_21_8;

  private DataVersions() {}
}

package dev.worldstore;

/**
 * What regenerates a world's terrain. It is pinned when the world is created. A plain value.
 *
 * @param seed the seed
 * @param generator the generator's name, 1 to 255 characters
 * @param generatorVersion raised by the game whenever the generator's output changes
 * @param settings the generator's settings, in any text form; compared exactly
 */
public record WorldSpec(Seed seed, String generator, int generatorVersion, String settings) {
  /** Returns a spec with no settings. */
  public static WorldSpec of(Seed seed, String generator, int generatorVersion) {
    return new WorldSpec(seed, generator, generatorVersion, "");
  }

  /** Returns this spec with other generator settings. */
  public WorldSpec withSettings(String settings) {
    return new WorldSpec(seed, generator, generatorVersion, settings);
  }
}

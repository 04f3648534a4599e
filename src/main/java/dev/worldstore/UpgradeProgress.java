package dev.worldstore;

/**
 * Hears how far an upgrade has come; implemented by the game.
 *
 * <p><b>Threads.</b> It is called on the thread that opens or upgrades the world.
 *
 * <p><b>Blocking.</b> The upgrade waits for it.
 *
 * <p><b>Failures.</b> If it throws, the upgrade stops with that exception, and no block or record
 * is lost.
 */
@FunctionalInterface
public interface UpgradeProgress {
  /** Hears that {@code done} of a stage's {@code total} units of work are done. */
  void report(Stage stage, long done, long total);

  /** What an upgrade is doing. */
  enum Stage {
    /** Running the migrations on a copy of a world in an older format; a unit is one migration. */
    MIGRATE,
    /** Checking the migrated copy, before it takes the world's place. */
    VERIFY,
    /** Backing up the world in its old format. */
    BACK_UP,
    /** Storing the old generator's land; a unit is one chunk with edits or records. */
    BAKE
  }
}

package dev.worldstore.internal.engine.queue;

/** Whether an open world takes the game's commits and, if it does not, why. */
public enum Mode {
  READ_WRITE("takes commits"),
  YIELDED("has yielded authority, and takes no commits until takeAuthority()"),
  REPLICA("is a replica, and takes no commits of its own until it is promoted"),
  READ_ONLY("is open for reading only");

  final String description;

  Mode(String description) {
    this.description = description;
  }
}

package dev.worldstore.internal.world;

import static java.util.Objects.requireNonNull;

import dev.worldstore.Warning;
import dev.worldstore.WorldSpec;
import dev.worldstore.internal.engine.Notifier;
import dev.worldstore.internal.engine.Settings;
import dev.worldstore.internal.engine.queue.Access;
import dev.worldstore.internal.maintenance.AliasSaver;
import dev.worldstore.internal.maintenance.GeneratorUpgrade;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The steps that an assembled world takes before the game gets it. */
final class Startup {
  private static final int NAMES_IN_A_WARNING = 10;

  private Startup() {}

  static OpenWorld run(WorldOwner owner, @Nullable WorldSpec expected) {
    Settings settings = owner.settings;
    Access access = owner.access;
    OpenWorld world = new OpenWorld(owner);
    if (access.isWritable()) {
      ShutdownHook.add(owner);
    }
    owner.care.start();
    owner.savePoints.resume();
    if (access.takesCommits()) {
      AliasSaver.save(owner.drafts, owner.metadata, owner.renames);
    }
    new GeneratorUpgrade(
            access, owner.reader, owner.chunks, owner.blocks, owner.queue, owner.drafts)
        .run(world, expected, settings);
    if (settings.terrain() != null) {
      owner.terrain.set(
          requireNonNull(settings.terrain().apply(world), "the terrain factory returned null"));
    }
    settings.recordTypes().forEach(owner.types::use);
    if (access.takesCommits()) {
      settings.cleanups().forEach(rule -> rule.accept(world));
    }
    if (access.isWritable()) {
      owner.savePlayTime();
      owner.trimmer.start(owner.metadata);
    }
    warnOfUnknownBlocks(owner.blocks.unknownNames(), owner.notifier);
    owner.status.opened();
    if (access.isWritable()) {
      OpenWorlds.add(owner, world);
    }
    return world;
  }

  private static void warnOfUnknownBlocks(Set<String> unknown, Notifier notifier) {
    if (!unknown.isEmpty()) {
      String some =
          unknown.stream().limit(NAMES_IN_A_WARNING).collect(Collectors.joining(", "))
              + (unknown.size() > NAMES_IN_A_WARNING ? ", and more" : "");
      notifier.warn(
          new Warning(
              Warning.Kind.UNKNOWN_BLOCKS,
              unknown.size()
                  + " saved block names are not in the game's list, and are kept: "
                  + some,
              null));
    }
  }
}

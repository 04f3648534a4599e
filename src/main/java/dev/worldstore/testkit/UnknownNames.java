package dev.worldstore.testkit;

import dev.worldstore.World;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Finds the blocks and record types in a save that the game does not know, bar the accepted ones.
 */
record UnknownNames(List<String> acceptedBlocks, List<String> acceptedTypes) {
  private static final int SHOWN = 20;
  private static final Duration TIME_LIMIT = Duration.ofMinutes(5);

  UnknownNames acceptingBlocks(String... names) {
    return new UnknownNames(plus(acceptedBlocks, names), acceptedTypes);
  }

  UnknownNames acceptingTypes(String... names) {
    return new UnknownNames(acceptedBlocks, plus(acceptedTypes, names));
  }

  /** Returns a message for the unknown blocks and one for the unknown types, if there are any. */
  List<String> problemsIn(World world) {
    NavigableSet<String> blocks = new TreeSet<>(world.unknownBlocks());
    blocks.removeIf(
        name ->
            acceptedBlocks.stream().anyMatch(ok -> name.equals(ok) || name.startsWith(ok + "[")));
    NavigableSet<String> types = new TreeSet<>();
    world.query(
        "SELECT DISTINCT type FROM records",
        TIME_LIMIT,
        row -> types.add(String.valueOf(row.get(0))));
    world.recordTypes().forEach(type -> types.remove(type.name()));
    acceptedTypes.forEach(types::remove);
    types.remove("worldstore:thumbnail");

    List<String> problems = new ArrayList<>();
    if (!blocks.isEmpty()) {
      problems.add(
          "It holds blocks that the game's list lacks: "
              + listed(blocks)
              + ". Add withBlockRename, or accept them with Fixtures.withUnknownBlocks.");
    }
    if (!types.isEmpty()) {
      problems.add(
          "It holds record types that the game does not register: "
              + listed(types)
              + ". Add withRecordTypes, or accept them with Fixtures.withUnknownRecordTypes.");
    }
    return problems;
  }

  private static String listed(NavigableSet<String> names) {
    return String.join(", ", names.stream().limit(SHOWN).toList())
        + (names.size() > SHOWN ? " and " + (names.size() - SHOWN) + " more" : "");
  }

  private static List<String> plus(List<String> names, String... more) {
    return Stream.concat(names.stream(), Stream.of(more)).toList();
  }
}

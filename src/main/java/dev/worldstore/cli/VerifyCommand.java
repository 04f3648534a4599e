package dev.worldstore.cli;

import dev.worldstore.Care;
import dev.worldstore.ChunkPos;
import dev.worldstore.RecordKey;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "verify",
    description = {
      "Check a world's structure, checksums, references, journal and hash.",
      "It changes nothing, works beside a running game, and exits 1 on any damage."
    })
final class VerifyCommand extends Subcommand {
  @Mixin WorldArgument world;
  @Mixin Report report;

  @Override
  void run(Terminal terminal) {
    WorldAddress address = world.address();
    Care.Report found = address.saves().care(address.slot()).verify();
    report
        .add("sound", found.isSound(), "state", "damaged")
        .add("revision", found.revision().isPresent() ? found.revision().getAsLong() : null);
    addDamage(report, found);
    if (found.isSound()) {
      report.print(terminal, found.summary());
      return;
    }
    report.print(terminal);
    terminal.flush();
    terminal.note(
        "worldstore: the world is damaged; try: worldstore repair "
            + Text.shellWord(address.name()));
    markFailed();
  }

  static void addDamage(Report report, Care.Report found) {
    if (report.json) {
      report
          .add("problems", found.problems().stream().map(VerifyCommand::fields).toList())
          .add("chunks", found.chunks().stream().map(VerifyCommand::fields).toList())
          .add("records", found.records().stream().map(VerifyCommand::fields).toList());
    } else {
      report
          .add("problems", found.problems().stream().map(VerifyCommand::line).toList())
          .add("chunks", found.chunks())
          .add("records", found.records());
    }
  }

  private static String line(Care.Problem problem) {
    return kind(problem) + ": " + problem.message();
  }

  private static String kind(Care.Problem problem) {
    return problem.kind().name().toLowerCase(Locale.ROOT);
  }

  private static Map<String, String> fields(Care.Problem problem) {
    return new TreeMap<>(Map.of("kind", kind(problem), "message", problem.message()));
  }

  private static Map<String, Integer> fields(ChunkPos at) {
    return new TreeMap<>(
        Map.of("dimension", at.dimension(), "x", at.x(), "y", at.y(), "z", at.z()));
  }

  private static Map<String, String> fields(RecordKey key) {
    return new TreeMap<>(Map.of("type", key.type(), "id", key.id()));
  }
}

package dev.worldstore.cli.care;

import dev.worldstore.Care;
import dev.worldstore.ChunkPos;
import dev.worldstore.RecordKey;
import dev.worldstore.cli.output.Report;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The part of a report that says what is damaged, for {@code verify} and {@code repair}. */
final class DamageReport {
  private DamageReport() {}

  static void add(Report report, Optional<Care.Report> found) {
    List<Care.Problem> problems = found.map(Care.Report::problems).orElse(List.of());
    List<ChunkPos> chunks = found.map(damage -> List.copyOf(damage.chunks())).orElse(List.of());
    List<RecordKey> records = found.map(damage -> List.copyOf(damage.records())).orElse(List.of());
    report
        .add(
            "problems",
            problems,
            DamageReport::fields,
            problem -> kind(problem) + ": " + problem.message())
        .add("damaged_chunks", chunks, DamageReport::fields, ChunkPos::toString)
        .add("damaged_records", records, DamageReport::fields, RecordKey::toString);
  }

  private static String kind(Care.Problem problem) {
    return problem.kind().name().toLowerCase(Locale.ROOT);
  }

  private static Map<String, String> fields(Care.Problem problem) {
    return new TreeMap<>(Map.of("kind", kind(problem), "message", problem.message()));
  }

  private static Map<String, Integer> fields(ChunkPos at) {
    return new TreeMap<>(
        Map.of(
            "dimension", at.dimension(), "chunk_x", at.x(), "chunk_y", at.y(), "chunk_z", at.z()));
  }

  private static Map<String, String> fields(RecordKey key) {
    return new TreeMap<>(Map.of("type", key.type(), "id", key.id()));
  }
}

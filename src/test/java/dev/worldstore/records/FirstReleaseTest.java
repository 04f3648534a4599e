package dev.worldstore.records;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import dev.worldstore.RawRecord;
import dev.worldstore.RecordType;
import dev.worldstore.Warning;
import dev.worldstore.World;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Loads the JSON that release 1.0.0 wrote, which has what the getters gave beside the fields. */
class FirstReleaseTest {
  @Test
  void itsRowsLoadWhole_andLoseTheirStaleCopies(@TempDir Path saves) throws IOException {
    List<String> rows;
    try (InputStream in = getClass().getResourceAsStream("release-1.0.0.jsonl")) {
      rows = new String(in.readAllBytes(), UTF_8).lines().toList();
    }
    try (World world = Worlds.open(saves)) {
      for (int i = 0; i < rows.size(); i++) {
        world
            .change("old")
            .put(RecordType.json("t" + i, 1, Verbatim.class), "a", new Verbatim(rows.get(i)))
            .commit();
      }
    }
    List<Warning> warnings = new CopyOnWriteArrayList<>();
    try (World world = Worlds.open(saves, Worlds.warningsTo(warnings))) {
      List<Object> values = OldClasses.values();
      List<Object> loaded = new ArrayList<>();
      for (int i = 0; i < values.size(); i++) {
        loaded.add(loadAndPut(world, RecordType.json("t" + i, 1, values.get(i).getClass())));
      }
      assertThat(Portrait.of(loaded)).isEqualTo(Portrait.of(values));
      assertThat(((OldClasses.Cached) loaded.get(3)).owner).isEqualTo(new UUID(1, 2));

      List<String> saved = world.rawRecords(null, 9).stream().map(RawRecord::json).toList();
      assertThat(saved.subList(0, 4))
          .containsExactly(
              "{\"contents\":[\"diamond\"]}",
              "{\"health\":300,\"maxHealth\":300,\"xPos\":7,\"isAngry\":true}",
              "{\"facing\":1}",
              rows.get(3));
      assertThat(saved.get(4)).doesNotContain("score");
      Worlds.eventually(() -> warnings.toString().contains("'score'"));
      assertThat(warnings)
          .extracting(Warning::message)
          .anyMatch(message -> message.matches("'items' .* a put drops it.*"))
          .filteredOn(message -> !message.contains("a put drops it"))
          .singleElement()
          .asString()
          .contains("'ownerId'", "@JsonProperty");
    }
  }

  record Verbatim(@JsonValue @JsonRawValue String json) {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static Verbatim of(JsonNode tree) {
      return new Verbatim(tree.toString());
    }
  }

  private static <T> T loadAndPut(World world, RecordType<T> type) {
    T value = world.get(type, "a").orElseThrow();
    world.change("new").put(type, "a", value).commit();
    return value;
  }
}

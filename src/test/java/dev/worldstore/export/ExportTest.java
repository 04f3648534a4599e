package dev.worldstore.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.worldstore.RecordKey;
import dev.worldstore.Saves;
import dev.worldstore.World;
import dev.worldstore.WorldInfo;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.queue.Mutation;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.world.Inside;
import dev.worldstore.testing.Cli;
import dev.worldstore.testing.MixedChanges;
import dev.worldstore.testing.Worlds;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("contract")
class ExportTest {
  @TempDir Path folder;

  private Saves saves() {
    return Worlds.saves(folder.resolve("saves"));
  }

  private String sample(String slot, WorldOptions options, int flushEvery) {
    try (World world = saves().create(slot, Worlds.SPEC.withSettings("{\"a\": 1}"), options)) {
      MixedChanges changes = new MixedChanges(1);
      for (int done = 0; done < 200; done += flushEvery) {
        changes.commit(world, flushEvery);
        world.flush();
      }
      return MixedChanges.contents(world);
    }
  }

  private WorldInfo read(String slot, byte[] json) throws IOException {
    return saves().importJson(slot, new ByteArrayInputStream(json), MixedChanges.OPTIONS);
  }

  @Test
  void equalContents_giveEqualBytes_whateverTheIdsAndBatches() {
    assertThat(sample("a", MixedChanges.OPTIONS, 200))
        .isEqualTo(sample("b", MixedChanges.withOtherIds(), 20))
        .contains(
            "\"palette\"",
            "\"heat\"",
            "\"attached\"",
            "\"parent\"",
            "\"index_keys\"",
            "\"bytes\"",
            "-0.0]");
  }

  @Test
  void import_givesTheSameWorld() throws IOException {
    String json = sample("a", MixedChanges.OPTIONS, 200);
    WorldInfo imported = read("b", json.getBytes(UTF_8));
    try (World original = saves().open("a", MixedChanges.OPTIONS);
        World copy = saves().open("b", original.spec(), MixedChanges.withOtherIds())) {
      assertThat(imported.contentHash()).isEqualTo(original.contentHash());
      assertThat(imported.id()).isEqualTo(copy.info().id()).isNotEqualTo(original.info().id());
      assertThat(MixedChanges.contents(copy)).isEqualTo(json);
      for (String view : List.of("block_edits", "records", "record_keys", "stored_chunks")) {
        String sql =
            "SELECT "
                + switch (view) {
                  case "records" ->
                      "type, id, version, data, bytes, dimension, x, y, z, attached, parent_type, parent_id";
                  case "stored_chunks" -> "dimension, chunk_x, chunk_y, chunk_z, saved_at, state";
                  case "record_keys" -> "type, key, id";
                  default -> "*";
                }
                + " FROM "
                + view;
        assertThat(Worlds.rows(copy, sql))
            .isNotEmpty()
            .containsExactlyInAnyOrderElementsOf(Worlds.rows(original, sql));
      }
      new MixedChanges(2).commit(original, 30);
      new MixedChanges(2).commit(copy, 30);
      assertThat(MixedChanges.contents(copy)).isEqualTo(MixedChanges.contents(original));
      Worlds.assertConsistent(copy);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE"})
  void import_takesABomCrlfAndAnyOrder(String encoding) throws IOException {
    Worlds.assumeFiles();
    // The shortest digits, as in the file: a record's numbers count as they are written.
    ObjectMapper mapper =
        new ObjectMapper(
            JsonFactory.builder().enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER).build());
    String json = sample("a", MixedChanges.OPTIONS, 200);
    JsonNode tree = mapper.readTree(json);
    for (String list : List.of("edits", "chunks", "records")) {
      List<JsonNode> items = new ArrayList<>();
      tree.get(list).forEach(items::add);
      Collections.shuffle(items, new Random(3));
      ((ArrayNode) tree.get(list)).removeAll().addAll(items);
    }
    reverseKeys(tree);
    Path file = folder.resolve("edited.txt");
    Files.write(
        file,
        ("\ufeff// mine\r\n"
                + mapper
                    .writerWithDefaultPrettyPrinter()
                    .writeValueAsString(tree)
                    .replace("\n", "\r\n"))
            .getBytes(encoding));
    Cli.run("import", folder.resolve("saves/b"), file).successfulOutput();
    assertThat(Cli.run("hash", folder.resolve("saves/b")).successfulLines())
        .containsExactly(tree.get("content_hash").asText());
  }

  private static void reverseKeys(JsonNode node) {
    node.forEach(ExportTest::reverseKeys);
    if (node instanceof ObjectNode object) {
      Deque<String> keys = new ArrayDeque<>();
      object.fieldNames().forEachRemaining(keys::push);
      keys.forEach(key -> object.set(key, object.remove(key)));
    }
  }

  @Test
  void import_mergesEditsOfOneChunkThatLieFarApart_andTheLaterStands() throws IOException {
    StringBuilder json = new StringBuilder("{\"edits\":[");
    String edit = "{\"x\":%d,\"y\":0,\"z\":0,\"block\":\"%s\"},";
    json.append(edit.formatted(0, "old")).append(edit.formatted(1, "stone"));
    for (int chunk = 1; chunk <= 33_000; chunk++) {
      json.append("{\"x\":").append(chunk * 16).append(",\"y\":0,\"z\":0,\"block\":\"dirt\"},");
    }
    json.append(edit.formatted(0, "stone")).append(edit.formatted(2, "stone"));
    WorldInfo info =
        read("w", json.append("],\"spec\":{\"seed\":1},\"version\":1}").toString().getBytes(UTF_8));
    assertThat(info.edits()).isEqualTo(33_003);
    try (World world = saves().open("w")) {
      Worlds.assertConsistent(world);
      assertThat(Worlds.rows(world, "SELECT length(data) FROM edit_rows WHERE chunk_x = 0"))
          .as("one run")
          .containsExactly("4");
      assertThat(world.blockName(world.getBlock(0, 0, 0))).isEqualTo("stone");
    }
  }

  @Test
  void import_ofAnEditedRecord_hasItsIndexBuiltAnew() throws IOException {
    String json = sample("a", MixedChanges.OPTIONS, 200);
    read("b", json.replace("\"tag\":\"plain\"", "\"tag\":\"edited\"").getBytes(UTF_8));
    try (World world = saves().open("b")) {
      assertThat(world.repository(MixedChanges.THINGS).find("tag", "edited")).isNotEmpty();
      assertThat(world.repository(MixedChanges.THINGS).find("tag", "plain")).isEmpty();
    }
  }

  @Test
  void oddRecordValues_keepTheirHash() throws IOException {
    try (World world = saves().create("a", Worlds.SPEC)) {
      Mutation odd = new Mutation(true);
      for (String value :
          List.of(
              "{broken",
              "1 2",
              "",
              "null",
              "\"\\ud800\"",
              "{ \"a\":1.50, \"a\":1e400 }",
              "[".repeat(256) + "]".repeat(256))) {
        RecordKey key = new RecordKey("odd", "" + value.length() + value.hashCode());
        odd.write(
            key,
            new StoredRecord(
                key,
                1,
                true,
                value.getBytes(UTF_8),
                new StoredRecord.Links(null, false, null, List.of()),
                0));
      }
      Inside.of(world).queue().commit(odd, null, 0, "a", true);
      world.change("a").put(MixedChanges.BLOBS, "largest", new byte[4 << 20]).commit();
      assertThat(read("b", MixedChanges.contents(world).getBytes(UTF_8)).contentHash())
          .isEqualTo(world.contentHash());
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'edits':[{'x':1,'y':2,'z':3,'block':'a'},{'x':1.5}] | at edits[1].x: expected a whole number
          'edits':[{'x':4294967296}] | at edits[0].x: the number is 4294967296
          'edits':[{'x':1e999999999}] | expected a whole number
          'edits':[{'x':1,'y':2,'z':3}] | at edits[0]: "block" is missing
          'edits':[{'x':1,'x':1}] | comes twice
          'edits':[{'block':''}] | name has 0 characters
          'edits':null | expected a list, not null
          'edtis':[] | at edtis: the key is unknown
          'edits':[{'x':1 | line 2
          'metadata':{'seed':'2'} | the store sets this key
          'metadata':{'spawn':'here'} | no position
          'chunks':[{'x':0,'y':0,'z':0,'palette':['a'],'blocks':[4095,0]}] | add up to 4095
          'chunks':[{'x':0,'y':0,'z':0,'palette':['a'],'blocks':[4096,1]}] | the palette has 1
          'chunks':[{'x':0,'y':0,'z':0,'layers':{'a':[4096,256]}}] | must be 0 to 255
          'chunks':[{'x':0,'y':0,'z':0,'layers':{'a':[4096,1]}},{'x':0,'y':0,'z':0,'layers':{'b':[4096,1]}}] | chunk 0,0,0 comes twice
          'records':[{'type':'t','id':'1','value':1},{'type':'t','id':'1','value':2}] | at records[1]: t '1' comes twice
          'records':[{'type':'t','id':'1','value':[NaN]}] | NaN is no JSON number
          'records':[{'type':'t','id':'1','bytes':'?'}] | expected Base64
          'records':[{'type':'t','id':'1','value':1,'attached':true}] | An attached record has
          'operations':[{'code':-7,'values':[1,1]},{'code':-7,'values':[1,NaN]}] | at operations[1].values[1]: expected a finite number
          'operations':[{'code':-7,'revision':2},{'code':-7,'revision':1}] | revision 1 comes after revision 2
          'operations':[{'code':-7,'values':[1,1]},{'code':-7,'values':[101,1]}] | index 1
          'edits':[]}{ | more after the closing brace
          """)
  void import_namesTheMistake_andLeavesNothing(String part, String message) {
    byte[] json =
        ("{'version':1,'spec':{'seed':'s'},\n" + part + "}").replace('\'', '"').getBytes(UTF_8);
    assertThatThrownBy(() -> read("w", json))
        .isInstanceOf(WorldStoreException.class)
        .hasMessageContaining(message);
    assertThat(Worlds.saves(folder.resolve("saves")).list()).isEmpty();
    assertThat(folder.resolve("saves").toFile().list()).isNullOrEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 30})
  void import_refusesACycleOfParents_andTakesAChain(int length) throws IOException {
    for (int step : new int[] {1, length - 1}) {
      assertThatThrownBy(() -> read("cycle", linked(length, length, step)))
          .isInstanceOf(WorldStoreException.Invalid.class)
          .hasMessageContaining("cycle");
    }
    read("up", linked(length, length + 1, 1));
    read("down", linked(length, length + 1, length));
  }

  /** Returns a file in which the parent of record n is n plus a step, modulo a number. */
  private static byte[] linked(int records, int modulus, int step) {
    StringJoiner json = new StringJoiner(",", "{'version':1,'spec':{'seed':'s'},'records':[", "]}");
    for (int id = 0; id < records; id++) {
      json.add(
          "{'type':'t','id':%s,'value':1,'parent':{'type':'t','id':%s}}"
              .formatted(id, (id + step) % modulus));
    }
    return json.toString().replace('\'', '"').getBytes(UTF_8);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"2024-05-01 18:30:00Z", "2024-05-01T20:30+0200", "2024-05-01T17:30:00.000-01:00"})
  void import_readsOtherSpellingsOfATime(String time) throws IOException {
    String json = "{'version':1.0,'spec':{'seed':5},'metadata':{'created':'" + time + "'}}";
    assertThat(read("w", json.replace('\'', '"').getBytes(UTF_8)).created())
        .isEqualTo("2024-05-01T18:30:00Z");
  }

  @Test
  void import_refusesANewerVersionAndAnEmptyFile() {
    assertThatThrownBy(() -> read("w", "{\"version\":2}".getBytes(UTF_8)))
        .isInstanceOf(WorldStoreException.UnsupportedFormat.class);
    assertThatThrownBy(() -> read("w", new byte[0])).hasMessageContaining("empty");
  }

  @Test
  void exportCommand_worksBesideTheGame_andAFailedOneLeavesTheOldFile()
      throws IOException, SQLException {
    Worlds.assumeFiles();
    Path slot = folder.resolve("saves/w");
    Path file = Files.createDirectory(folder.resolve("out")).resolve("w.json");
    try (World world = Worlds.open(slot.getParent())) {
      world.change("a").setBlock(1, 2, 3, world.blockId("stone")).commit();
      world.flush();
      assertThat(Cli.json("export", slot, file).get("content_hash").asText())
          .isEqualTo(world.contentHash());
      for (String own : new String[] {"world.db", "world.mark", "world.notes"}) {
        assertThat(Cli.run("export", slot, slot.resolve(own)).refusal(1)).contains("own file");
      }
    }
    String written = Files.readString(file);
    assertThat(written)
        .contains(
            "\"edits\": [\n    {\"x\":1,\"y\":2,\"z\":3,\"block\":\"stone\"}\n  ],\n  \"chunks\": [],");
    Worlds.byHand(slot.resolve("world.db"), "UPDATE edit_rows SET checksum = checksum + 1");
    Cli.run("export", slot, file).refusal(1);
    assertThat(file).hasContent(written);
    assertThat(file.getParent().toFile().list()).containsExactly("w.json");
  }
}

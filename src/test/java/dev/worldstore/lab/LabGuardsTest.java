package dev.worldstore.lab;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Box;
import dev.worldstore.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The lab answers only its own page, and reaches nothing outside its folder. */
class LabGuardsTest {
  private static final String JSON = "Content-Type: application/json\r\n";

  @TempDir static Path root;
  private static Path saves;
  private static RunningLab lab;

  @BeforeAll
  static void start() {
    saves = root.resolve("saves");
    Village.ruined(saves, "=cmd|' /c calc'!A1");
    Village.ruined(root.resolve("outside"), "bob");
    lab = new RunningLab(saves);
  }

  @AfterAll
  static void stop() {
    lab.close();
  }

  @Test
  void servesItsPageOnLoopbackUnderAStrictPolicy() throws IOException {
    assertThat(lab.uri().getHost()).isEqualTo("127.0.0.1");
    for (String path : List.of("/", "/main.js", "/theme.css")) {
      RunningLab.Response page = lab.get(path);
      assertThat(page.status()).isEqualTo(200);
      assertThat(page.headers())
          .contains("default-src 'none'", "frame-ancestors 'none'", "nosniff")
          .doesNotContain("unsafe")
          .doesNotContainIgnoringCase("Access-Control");
    }
    for (String path :
        List.of("/../Lab.class", "/%2e%2e/map/colours.txt", "/w/world.db", "/no.js")) {
      assertThat(lab.get(path).status()).as(path).isEqualTo(404);
    }
  }

  @Test
  void refusesOtherHosts() throws IOException {
    for (String headers :
        List.of(
            "",
            "Host: other.example\r\n",
            "Host: localhost.other.example\r\n",
            "Host: 127.0.0.1:80@other.example\r\n",
            "Host: localhost\r\nHost: other.example\r\n")) {
      assertThat(lab.send("GET /", headers, "").status()).as(headers).isEqualTo(403);
      assertThat(lab.send("POST /api/slots", headers + JSON, "{}").status()).isEqualTo(403);
    }
  }

  @Test
  void refusesOtherOrigins() throws IOException {
    String own = "Host: localhost:9\r\n" + JSON + "Origin: ";
    assertThat(lab.send("POST /api/slots", own + "http://localhost:9\r\n", "{}").status())
        .isEqualTo(200);
    for (String origin : List.of("null", "http://other.example", "http://localhost:90")) {
      assertThat(lab.send("POST /api/slots", own + origin + "\r\n", "{}").status()).isEqualTo(403);
    }
  }

  @Test
  void refusesWhatAFormOrAnImageCouldSend() throws IOException {
    assertThat(lab.get("/api/slots").status()).isEqualTo(405);
    String form = "Host: localhost\r\nContent-Type: text/plain\r\n";
    assertThat(lab.send("POST /api/slots", form, "{}").status()).isEqualTo(415);
  }

  @Test
  void namesWhatIsWrongWithARequest() throws IOException {
    for (String body : List.of("", "{", "[]", "[".repeat(5000), "{\"slot\":1}")) {
      assertThat(lab.send("POST /api/start", "Host: localhost\r\n" + JSON, body).status())
          .isEqualTo(400);
    }
    assertThat(lab.refusal(413, "sql", "sql", " ".repeat(1 << 20))).contains("1 MiB");
    assertThat(lab.refusal(400, "block", "dimension", 0, "x", 1L << 31, "z", 0)).contains("x must");
    assertThat(lab.refusal(400, "moment", "time", "teatime")).contains("teatime");
    assertThat(lab.refusal(422, "picture", "box", Box.of(0, 0, 0, 9999, 0, 0), "step", 1))
        .contains("2048");
  }

  @Test
  void aSlotIsNoPath() throws IOException {
    String absolute = root.resolve("outside/w").toString();
    for (String slot : List.of("../outside/w", absolute, "w/..", "..", "", "w\0")) {
      for (String route : List.of("slot", "start", "backups", "verify", "drill")) {
        lab.refusal(400, route, "slot", slot, "damage", "flip", "source", "own");
      }
    }
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void followsNoLink() throws IOException {
    Path other = root.resolve("outside/w");
    Files.createSymbolicLink(saves.resolve("folder"), other);
    for (String name : List.of("world.db", "world.db-wal", "backups/a")) {
      Path slot = saves.resolve(name.replaceAll("\\W", ""));
      Files.createDirectories(slot.resolve("backups"));
      Files.createSymbolicLink(slot.resolve(name), other.resolve("world.db"));
    }
    assertThat(lab.ask("slots").findValuesAsText("state"))
        .containsExactlyInAnyOrder("ok", "linked", "linked", "linked", "linked");
    for (String slot : List.of("folder", "worlddb", "worlddbwal", "backupsa")) {
      for (String route : List.of("start", "backups", "verify", "drill")) {
        assertThat(lab.refusal(403, route, "slot", slot, "damage", "flip", "source", "own"))
            .contains("link");
      }
    }
  }

  @Test
  void sqlWritesNothingAndOpensNoOtherFile() throws IOException {
    Path made = root.resolve("made.db");
    for (String sql :
        List.of(
            "ATTACH '" + root.resolve("outside/w/world.db") + "' AS other",
            "VACUUM INTO '" + made + "'",
            "SELECT 1; VACUUM INTO '" + made + "'",
            "backup to " + made,
            "WITH a AS (SELECT 1) DELETE FROM edit_rows",
            "PRAGMA query_only = OFF",
            "SELECT load_extension('" + made + "')")) {
      lab.refusal(400, "sql", "sql", sql);
      lab.refusal(400, "csv", "sql", sql);
      Cli.run("sql", saves.resolve("w"), sql).refusal(1);
    }
    assertThat(made).doesNotExist();
  }

  @Test
  void sqlStopsAtItsLimits() throws IOException {
    String endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT ";
    var table = lab.ask("sql", "sql", endless + "i + 9007199254740992, NULL FROM n");
    assertThat(table.get("rows")).hasSize(1000);
    assertThat(table.get("rows").get(0)).hasToString("[\"9007199254740993\",null]");
    assertThat(table.get("cut").asBoolean()).isTrue();
    var csv = lab.ask("csv", "sql", endless + "zeroblob(1000000) FROM n");
    assertThat(csv.get("rows").asInt()).isEqualTo(9);
    assertThat(csv.get("cut").asBoolean()).isTrue();
    String wide = "SELECT zeroblob(5000000), zeroblob(5000000)";
    assertThat(lab.ask("sql", "sql", wide).at("/rows/0/1").asText()).hasSize(1001);
    assertThat(lab.refusal(422, "csv", "sql", wide)).contains("too long");
  }

  @Test
  void csvHoldsNoFormula() throws IOException {
    String sql = "SELECT DISTINCT actor AS \"@a\", -3 AS n FROM block_history WHERE revision = 2";
    assertThat(lab.ask("csv", "sql", sql).get("text").asText())
        .isEqualTo("'@a,n\n'=cmd|' /c calc'!A1,-3\n");
  }

  @Test
  void theCommandSaysWhyItCannotStart() {
    assertThat(Cli.run("lab", root.resolve("none")).refusal(1)).contains("is no folder");
    assertThat(Cli.run("lab", saves.resolve("w")).refusal(1)).contains("is one world");
    assertThat(Cli.run("lab", saves, "--port", 70_000).refusal(2)).contains("65535");
    assertThat(Cli.run("lab", saves, "--port", lab.uri().getPort()).refusal(1))
        .contains("cannot be used");
  }
}

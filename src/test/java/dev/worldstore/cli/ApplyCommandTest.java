package dev.worldstore.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Saves;
import dev.worldstore.Seed;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldSpec;
import dev.worldstore.cli.blocks.EditSpool;
import dev.worldstore.cli.input.Timestamp;
import dev.worldstore.cli.output.Progress;
import dev.worldstore.cli.output.Terminal;
import dev.worldstore.testing.Cli;
import dev.worldstore.testing.Outcome;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ApplyCommandTest {
  @TempDir Path saves;
  private Path world;

  @BeforeEach
  void nameTheWorld() {
    world = saves.resolve("w");
  }

  @Test
  void neighbouringRowsOfOneActorAndTimeAreOneChange() {
    String csv =
        """
        time,actor,x,y,z,block,dimension
        2024-05-01T10:00:00Z,alice,1,2,3,stone,
        2024-05-01 12:00+02:00,alice,2147483647,-2147483648,0,dirt,
        2024-05-01T10:00:00Z,bob,1,2,3,glass,
        2024-05-01T10:00:00Z,alice,1,2,3,lava,nether
        """;

    assertThat(apply(csv).successfulOutput()).contains("4 rows as 3 changes", "new world");
    assertThat(Cli.run("get", world, 1, 2, 3).successfulOutput()).isEqualTo("glass\n");
    assertThat(Cli.run("get", world, 1, 2, 3, "--dimension", -1).out()).isEqualTo("lava\n");
    assertThat(Cli.run("get", world, 2147483647, -2147483648, 0).out()).isEqualTo("dirt\n");
    assertThat(Cli.run("get", world, 0, 0, 0).successfulOutput()).isEqualTo("\n");
  }

  @Test
  void aTimeThatNoChangeMayHaveFailsTheCheck() {
    String start = "x,y,z,block,time\n1,2,3,a,9999-12-31T23:59:59Z\n1,2,3,b,0000-01-01\n";
    for (String time : List.of("9999-12-31T23:59-12:00", "0000-01-01T00:00+01:00")) {
      assertThat(apply(start + "1,2,3,c," + time).refusal(1)).contains("line 4", time);
      assertThat(saves).isEmptyDirectory();
    }
    assertThat(apply(start).successfulOutput()).contains("2 changes");
  }

  @Test
  void aBadRowIsNamedAndNothingIsWritten() throws IOException {
    String csv = "x,y,z,block\n" + "1,2,3,new\n".repeat(5000) + "1,up,3,new\n";
    assertThat(apply(csv).refusal(1)).contains("line 5002: y 'up'");
    assertThat(saves).isEmptyDirectory();

    apply("x,y,z,block\n1,2,3,old\n").successfulOutput();
    byte[] before = Files.readAllBytes(world.resolve("world.db"));
    apply(csv).refusal(1);
    assertThat(apply("x,y,z,block\n1,2,3,a\n1,2,3," + "b".repeat(513)).refusal(1))
        .contains("line 3", "512");
    assertThat(apply("x,y,z,block,actor\n1,2,3,a," + "b".repeat(256)).refusal(1))
        .contains("line 2", "255");
    apply("x,y,z,block\n1,2,3,new\n", "--dry-run").successfulOutput();
    assertThat(world.resolve("world.db")).hasBinaryContent(before);
  }

  @Test
  void tooManyBlockNamesAreFoundByTheCheck() {
    StringBuilder csv = new StringBuilder("x,y,z,block\n");
    for (int i = 0; i <= 65_535; i++) {
      csv.append("0,0,0,b").append(i).append('\n');
    }
    assertThat(apply(csv.toString()).refusal(1)).contains("line 65537", "65,535");
  }

  @Test
  void anAmbiguousDateNeedsProofOrAnOption() {
    String csv = "x,y,z,block,time\n1,2,3,a,2024-02-01\n1,2,3,b,01/02/2024\n";

    assertThat(apply(csv).refusal(1)).contains("line 3", "ambiguous", "--date-order");
    assertThat(apply(csv + "1,2,3,c,13/02/2024\n1,2,3,d,02/14/2024\n").refusal(1))
        .contains("line 5", "line 4");
    assertThat(apply(csv, "--date-order", "dmy").successfulOutput()).contains("as 1 change ");
    assertThat(apply(csv, "--date-order", "mdy").successfulOutput()).contains("as 2 changes");
    assertThat(apply(csv + "1,2,3,c,13/02/2024\n").successfulOutput()).contains("as 2 changes");
    assertThat(apply(csv + "1,2,3,c,02/13/2024\n").successfulOutput()).contains("as 3 changes");
  }

  @Test
  void aChangeIsSplitAtItsCap() throws IOException {
    WorldSpec spec = WorldSpec.of(Seed.of(1), "none", 1);
    Terminal quiet =
        new Terminal(
            InputStream.nullInputStream(), Writer.nullWriter(), Writer.nullWriter(), false);
    try (World small =
            Saves.in(saves).create("w", spec, WorldOptions.defaults().withQueueBytes(1 << 16));
        EditSpool edits = new EditSpool();
        Progress progress = quiet.progress("", 0)) {
      for (int x = 0; x < 20_000; x++) {
        edits.setAuthor("alice", null);
        edits.add(0, x, 0, 0, edits.blockIndex("stone"));
      }
      edits.finish(Timestamp.Order.DMY);

      assertThat(edits.commitTo(small, progress)).isBetween(2L, 200L);
      small.flush();
      assertThat(small.info().edits()).isEqualTo(20_000);
    }
  }

  @Test
  void pointsComeBackInTheFilesOrderAndCanBeAppliedAgain() {
    apply("x,y,z,block\n-1,0,0,=cmd\n5,5,5,\"a[b=1,c=2]\"\n").successfulOutput();
    String points =
        Cli.runWithInput("Z;Y;X\n5;5;5\n9;9;9\n0;0;-1\n5;5;5\n", "get", world, "--points", "-")
            .successfulOutput();
    assertThat(points)
        .isEqualTo(
            "x,y,z,block\n5,5,5,\"a[b=1,c=2]\"\n9,9,9,\n-1,0,0,'=cmd\n5,5,5,\"a[b=1,c=2]\"\n");

    String hash = Cli.run("hash", world).successfulOutput();
    world = saves.resolve("other");
    apply("x,y,z,block\n9,9,9,extra\n").successfulOutput();
    assertThat(apply(points).refusal(1)).contains("line 3: block is empty");
    apply(points, "--empty-removes").successfulOutput();
    assertThat(Cli.run("hash", world).successfulOutput()).isEqualTo(hash);
  }

  @Test
  void unknownColumnsAreMentioned() {
    Outcome outcome = apply("x,y,z,block,timestamp\n", "--json");
    assertThat(outcome.successfulOutput()).contains("\"rows\": 0");
    assertThat(outcome.err()).contains("ignored the columns timestamp");
  }

  @Test
  void aMissingFileIsNamed() {
    assertThat(Cli.run("apply", world, saves.resolve("a.csv")).refusal(1))
        .contains("a.csv: no such file");
    assertThat(Cli.run("apply", world, saves).refusal(1)).contains("is a folder");
  }

  private Outcome apply(String csv, Object... options) {
    return Cli.runWithInput(
        csv, Stream.concat(Stream.of("apply", world, "-"), Stream.of(options)).toArray());
  }
}

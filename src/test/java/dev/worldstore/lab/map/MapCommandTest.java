package dev.worldstore.lab.map;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Box;
import dev.worldstore.World;
import dev.worldstore.cli.Main;
import dev.worldstore.testing.Child;
import dev.worldstore.testing.ChildJvm;
import dev.worldstore.testing.Cli;
import dev.worldstore.testing.Outcome;
import dev.worldstore.testing.Worlds;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class MapCommandTest {
  private static final Instant NOON = Instant.parse("2024-05-01T12:00:00Z");
  private static final int WATER = Colours.ofBlock("water");
  private static final int ROOF = Colours.ofBlock("bricks");

  /** More pixels than a colour's swatch in the legend has. */
  private static final long AN_AREA = 1000;

  @TempDir Path saves;
  private Path png;

  /** A pool under a roof of the same size, which Bob builds a day later. */
  @BeforeEach
  void build() {
    png = saves.resolve("out.png");
    try (World world = Worlds.open(saves)) {
      world.change("alice", NOON).fill(Box.of(0, 60, 0, 9, 60, 9), world.blockId("water")).commit();
      world
          .change("bob", NOON.plusSeconds(86_400))
          .fill(Box.of(0, 70, 0, 9, 70, 9), world.blockId("minecraft:bricks[wet=true]"))
          .commit();
    }
  }

  @Test
  void theOptionsChooseWhatIsSeen() throws IOException {
    assertThat(pixels(draw(), ROOF)).isGreaterThan(AN_AREA);
    assertThat(pixels(draw(), WATER)).isZero();
    assertThat(pixels(draw("--max-y", 69), WATER)).isGreaterThan(AN_AREA);
    assertThat(pixels(draw("--box", "-5,0,-5,5,65,5"), WATER)).isGreaterThan(AN_AREA);
    assertThat(pixels(draw("--time", "2024-05-01T13:00Z"), WATER)).isGreaterThan(AN_AREA);
    assertThat(pixels(draw("--color", "actor"), Colours.ofActor("bob"))).isGreaterThan(AN_AREA);
    assertThat(pixels(draw("--dimension", "nether"), ROOF)).isZero();
  }

  @Test
  void legendsNameActorsAndPeriods() {
    try (World world = Worlds.open(saves)) {
      world.change("carol", NOON).fill(Box.of(10, 0, 0, 29, 0, 9), world.blockId("air")).commit();
      assertThat(labels(world, Colouring.BLOCK)).containsExactly("dug out", "minecraft:bricks");
      assertThat(labels(world, Colouring.ACTOR)).containsExactly("carol", "bob");
      assertThat(labels(world, Colouring.AGE))
          .containsExactly("from 2024-05-02 12:00:00", "from 2024-05-01 12:00:00");
    }
  }

  @Test
  void slopesThatFaceTheLightAreLighter() {
    try (World world = Worlds.open(saves)) {
      world.change("bob").fill(Box.of(5, 71, 0, 5, 71, 9), world.blockId("bricks")).commit();
      Surface surface = survey(world, Colouring.BLOCK);
      int[] row = Relief.paint(surface, new Legend(Colouring.BLOCK, List.of(surface)));
      int red = 0xff0000;
      assertThat(row[30 + 5] & red).isGreaterThan(row[30 + 3] & red);
      assertThat(row[30 + 6] & red).isLessThan(row[30 + 3] & red);
    }
  }

  @Test
  void coloursAreNaturalOrStable() {
    assertThat(Colours.ofBlock("default:water_source")).isEqualTo(WATER);
    assertThat(Colours.ofBlock("minecraft:oak_slab[waterlogged=true]"))
        .isEqualTo(Colours.ofBlock("planks"));
    assertThat(Colours.ofBlock("mod:gizmo[on=true]"))
        .isEqualTo(Colours.ofBlock("mod:gizmo"))
        .isNotEqualTo(Colours.ofBlock("mod:gadget"));
  }

  @Test
  void refusesBadUsageAndSaysWhenThereIsNothing() {
    Path world = saves.resolve("w");
    assertThat(Cli.run("map", world, Worlds.database(saves)).refusal(2)).contains(".png");
    assertThat(Cli.run("map", world, png, "--size", 5000).refusal(2)).contains("4096");
    assertThat(Cli.run("map", world, saves.resolve("no/a.png")).refusal(1))
        .contains("no such folder");
    assertThat(Cli.run("map", saves.resolve("none"), png).refusal(1)).contains("no world");
    assertThat(png).doesNotExist();
    assertThat(Cli.run("map", world, png, "--dimension", 5).err()).contains("nothing", "[0]");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  @Tag("slow")
  void farApartBuildsNeedNeitherMemoryNorFonts() throws IOException {
    try (World world = Worlds.open(saves)) {
      int far = Integer.MAX_VALUE;
      Box pool = Box.of(far - 9, 0, -far, far, 0, 9 - far);
      world.change("alice").fill(pool, world.blockId("water")).commit();
    }
    Path noFonts = Files.writeString(saves.resolve("fonts.conf"), "<fontconfig/>");
    List<String> jvm = List.of("-Xmx64m", "-Duser.home=" + saves);
    ProcessBuilder command = ChildJvm.command(jvm, Main.class, "map", saves.resolve("w"), png);
    command.environment().put("FONTCONFIG_FILE", noFonts.toString());
    Outcome outcome = Child.start(command).finish();

    assertThat(outcome.successfulOutput()).contains("blocks to a pixel");
    assertThat(outcome.err()).contains("no font");
    BufferedImage image = ImageIO.read(png.toFile());
    assertThat(pixels(image, WATER)).isGreaterThan(AN_AREA);
    assertThat(pixels(image, ROOF)).isGreaterThan(AN_AREA);
  }

  private BufferedImage draw(Object... options) throws IOException {
    Stream<Object> words = Stream.of("map", saves.resolve("w"), png);
    Cli.run(Stream.concat(words, Stream.of(options)).toArray()).successfulOutput();
    return ImageIO.read(png.toFile());
  }

  private static long pixels(BufferedImage image, int rgb) {
    int[] all = image.getRGB(0, 0, image.getWidth(), image.getHeight(), null, 0, image.getWidth());
    return Arrays.stream(all).filter(pixel -> (pixel & 0xffffff) == rgb).count();
  }

  private static Surface survey(World world, Colouring colouring) {
    Grid grid = new Grid(Box.of(0, 0, 0, 29, 99, 9), 1);
    return Survey.read(world, grid, Survey.NOW, colouring, 100, () -> {});
  }

  private static List<String> labels(World world, Colouring colouring) {
    Legend legend = new Legend(colouring, List.of(survey(world, colouring)));
    return legend.entries().stream().map(Legend.Swatch::label).toList();
  }
}

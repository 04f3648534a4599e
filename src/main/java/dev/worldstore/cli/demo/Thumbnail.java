package dev.worldstore.cli.demo;

import dev.worldstore.Box;
import dev.worldstore.World;
import dev.worldstore.lab.map.Colouring;
import dev.worldstore.lab.map.Colours;
import dev.worldstore.lab.map.Grid;
import dev.worldstore.lab.map.Legend;
import dev.worldstore.lab.map.Relief;
import dev.worldstore.lab.map.Surface;
import dev.worldstore.lab.map.Survey;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import javax.imageio.ImageIO;

/** The village from above, as a game would take a picture for its list of saves. */
final class Thumbnail {
  private static final Box VILLAGE = Box.of(-84, 0, -48, 83, 127, 47);

  private Thumbnail() {}

  /** Returns a PNG, unless this Java runtime was cut down and cannot draw. */
  static Optional<byte[]> of(World world) {
    return ModuleLayer.boot().findModule("java.desktop").map(module -> Drawing.png(world));
  }

  /** Apart, so that such a runtime never loads it. */
  private static final class Drawing {
    static byte[] png(World world) {
      Grid grid = new Grid(VILLAGE, 1);
      Surface built =
          Survey.read(world, grid, Survey.NOW, Colouring.BLOCK, Integer.MAX_VALUE, () -> {});
      int[] pixels = Relief.paint(built, new Legend(Colouring.BLOCK, List.of(built)));
      BufferedImage image =
          new BufferedImage(grid.width(), grid.height(), BufferedImage.TYPE_INT_RGB);
      int grass = Colours.ofBlock(Material.GRASS.blockName());
      for (int cell = 0; cell < pixels.length; cell++) {
        int x = cell % grid.width();
        int z = cell / grid.width();
        image.setRGB(x, z, pixels[cell] == 0 ? grass : pixels[cell]);
      }
      ByteArrayOutputStream png = new ByteArrayOutputStream();
      try {
        ImageIO.write(image, "png", png);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      return png.toByteArray();
    }
  }
}

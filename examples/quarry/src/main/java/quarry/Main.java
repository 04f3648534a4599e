package quarry;

import dev.worldstore.BlockPos;
import dev.worldstore.Saves;
import dev.worldstore.World;
import java.nio.file.Path;
import java.util.NoSuchElementException;
import java.util.Scanner;

/** Plays one command for each line of input, until "quit". */
public final class Main {
  private static final String HELP = "Type NAME dig|store|take|look X Y Z, or quit.";

  private Main() {}

  public static void main(String[] args) {
    Saves saves = Saves.in(Path.of("saves"));
    try (World world = saves.openOrCreate("quarry", Content.SPEC, Content.OPTIONS)) {
      Game game = new Game(world);
      System.out.println(HELP);
      Scanner input = new Scanner(System.in);
      while (input.hasNextLine() && !input.hasNext("quit")) {
        System.out.println(play(game, new Scanner(input.nextLine())));
      }
    }
  }

  private static String play(Game game, Scanner words) {
    try {
      String name = words.next();
      String verb = words.next();
      BlockPos at = BlockPos.of(words.nextInt(), words.nextInt(), words.nextInt());
      return switch (verb) {
        case "dig" -> game.dig(name, at);
        case "store" -> game.store(name, at);
        case "take" -> game.take(name, at);
        case "look" -> game.look(at);
        default -> HELP;
      };
    } catch (NoSuchElementException malformed) {
      return HELP;
    }
  }
}

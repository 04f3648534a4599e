package dev.worldstore.lab;

import dev.worldstore.cli.output.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A command that the page offers for pasting into a shell. Names in it stay text. */
final class CommandText {
  private final List<String> words = new ArrayList<>(List.of("worldstore"));
  private final List<String> operands = new ArrayList<>();

  CommandText(String name, Path world, String... operands) {
    words.addAll(List.of(name, world.toString()));
    // What starts like an option must come last, after "--".
    if (Stream.of(operands).anyMatch(operand -> operand.startsWith("-"))) {
      this.operands.add("--");
      this.operands.addAll(List.of(operands));
    } else {
      words.addAll(List.of(operands));
    }
  }

  CommandText flag(String name) {
    words.add(name);
    return this;
  }

  /** A value that starts like an option must be joined to its own. */
  CommandText option(String name, Object value) {
    String text = value.toString();
    words.addAll(text.matches("(?s)-(\\D.*)?") ? List.of(name + "=" + text) : List.of(name, text));
    return this;
  }

  @Override
  public String toString() {
    return Stream.concat(words.stream(), operands.stream())
        .map(Text::shellWord)
        .collect(Collectors.joining(" "));
  }
}

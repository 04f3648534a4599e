package dev.worldstore.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.testing.Cli;
import dev.worldstore.testing.Outcome;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** Runs the {@code $ worldstore} lines of a page, which must print the lines shown below them. */
final class Transcript {
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```console\\n(.*?)^```");
  private static final Pattern COMMAND =
      Pattern.compile("(?ms)^\\$ worldstore ((?:\"[^\"]*\"|[^\"\\n])+)\\n(.*?)(?=^\\$ |\\z)");
  private static final Pattern WORD = Pattern.compile("\"([^\"]*)\"|\\S+");

  private Transcript() {}

  /** Runs every command in some text. The page's folders are taken to lie in {@code root}. */
  static void run(String text, Path root) {
    List<String> blocks = BLOCK.matcher(text).results().map(block -> block.group(1)).toList();
    assertThat(blocks).as("transcripts").isNotEmpty();
    for (String block : blocks) {
      assertThat(COMMAND.matcher(block).replaceAll("")).as("lines of no command").isEmpty();
      COMMAND.matcher(block).results().forEach(step -> run(step.group(1), step.group(2), root));
    }
  }

  private static void run(String command, String shown, Path root) {
    Outcome outcome =
        Cli.run(
            WORD.matcher(command)
                .results()
                .map(word -> word.group(1) == null ? inRoot(word.group(), root) : word.group(1))
                .toArray());
    assertThat(outcome.exitCode()).as("%s%n%s%s", command, outcome.out(), outcome.err()).isZero();
    if (!shown.isEmpty()) {
      String printed = outcome.out().replace(root + root.getFileSystem().getSeparator(), "");
      assertThat(printed.lines().map(String::stripTrailing))
          .as(command)
          .containsSubsequence(shown.lines().toList());
    }
  }

  private static Object inRoot(String word, Path root) {
    if (word.startsWith("file:///")) {
      return root.resolve(word.substring("file:///".length())).toUri();
    }
    return word.matches("saves(/.*)?|.*\\.png") ? root.resolve(word) : word;
  }
}

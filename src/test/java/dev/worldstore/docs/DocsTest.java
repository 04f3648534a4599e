package dev.worldstore.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps the manual true: each Java example stands in a test of this package, which runs it. */
class DocsTest {
  private static final Pattern JAVA_BLOCK = Pattern.compile("(?ms)^ *```java *$(.*?)^ *```");

  @Test
  void everyJavaExampleStandsInATest() throws IOException {
    List<String> tests = new ArrayList<>();
    for (Path test : files("src/test/java/dev/worldstore/docs", ".java")) {
      tests.add(Files.readString(test));
    }
    // An integration's own build runs its examples.
    for (Path test : files("integrations/minestom/src/test", "ManualTest.java")) {
      tests.add(Files.readString(test));
    }
    // TutorialTest and the package stage run the example game.
    for (Path source : files("examples", ".java")) {
      tests.add(Files.readString(source));
    }
    List<String> untested = new ArrayList<>();
    for (Path page : pages()) {
      for (String example : untestedExamples(Files.readString(page), tests)) {
        untested.add(page + ":" + example);
      }
    }
    assertThat(untested).as("examples that no test in this package holds line for line").isEmpty();
  }

  @Test
  void anExampleMayDifferOnlyInIndentationBlankLinesAndImports() {
    String page = "Text\n```java\nimport a.B;\n\nint a = 1;\n  a++;\n```\n```sh\nls\n```\n";

    assertThat(untestedExamples(page, List.of("{\n    int a = 1;\n\n    a++;\n}"))).isEmpty();
    assertThat(untestedExamples(page, List.of("int a = 2;\na++;"))).hasSize(1);
    assertThat(untestedExamples(page, List.of("int a = 1;\n// a++;"))).hasSize(1);
    assertThat(untestedExamples(page, List.of("int a = 1;", "a++;"))).hasSize(1);
  }

  private static List<String> untestedExamples(String page, List<String> tests) {
    List<List<String>> sources = tests.stream().map(DocsTest::code).toList();
    return JAVA_BLOCK
        .matcher(page)
        .results()
        .map(block -> block.group(1))
        .filter(
            example ->
                sources.stream()
                    .allMatch(source -> Collections.indexOfSubList(source, code(example)) < 0))
        .toList();
  }

  private static List<String> code(String text) {
    return text.lines()
        .map(String::strip)
        .filter(line -> !line.isEmpty() && !line.startsWith("import "))
        .toList();
  }

  private static List<Path> pages() throws IOException {
    List<Path> pages = new ArrayList<>(files("docs", ".md"));
    pages.addAll(files("README.md", ".md"));
    return pages;
  }

  private static List<Path> files(String root, String suffix) throws IOException {
    if (!Files.exists(Path.of(root))) {
      return List.of();
    }
    try (Stream<Path> files = Files.walk(Path.of(root))) {
      return files.filter(file -> file.toString().endsWith(suffix)).sorted().toList();
    }
  }
}

package dev.worldstore.docs;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.Saves;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldSpec;
import dev.worldstore.testing.ClassPath;
import dev.worldstore.testkit.Fixtures;
import java.io.IOException;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Method;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Holds docs/tutorial.md to examples/quarry, and follows it as a reader would. With {@code
 * -Dworldstore.freeze=force} the save that this makes replaces the example's fixture.
 */
class TutorialTest {
  private static final Path EXAMPLE = Path.of("examples/quarry");
  private static final Pattern FILE =
      Pattern.compile("(?ms)^\\*\\*`(\\S+)`\\*\\*\\n\\n```\\w+\\n(.*?)^```");
  private static final Pattern SESSION = Pattern.compile("(?ms)^```text\\n(> .*?)^> quit\\n```");
  private static final Pattern FAILURE = Pattern.compile("(?ms)^```text\\n(Fixture .*?)\\n```");

  @TempDir Path project;
  private final List<URLClassLoader> builds = new ArrayList<>();

  @AfterEach
  void closeBuilds() throws IOException {
    for (URLClassLoader build : builds) {
      build.close();
    }
  }

  @Test
  void thePageShowsEveryFileOfTheExampleWhole() throws IOException {
    Map<Path, String> shown = new HashMap<>();
    for (MatchResult listing : all(FILE)) {
      Path file = EXAMPLE.resolve(listing.group(1));
      String earlier = shown.put(file, listing.group(2));
      if (earlier != null) {
        shown.put(EXAMPLE.resolve("version-1").resolve(file.getFileName()), earlier);
      }
    }
    List<Path> files =
        new ArrayList<>(List.of(EXAMPLE.resolve("pom.xml"), EXAMPLE.resolve("build.gradle.kts")));
    for (String folder : List.of("src/main", "src/test/java", "version-1")) {
      files.addAll(filesIn(EXAMPLE.resolve(folder)));
    }
    assertThat(shown.keySet()).containsExactlyInAnyOrderElementsOf(files);
    shown.forEach((file, text) -> assertThat(file).content().isEqualTo(text));
  }

  @Test
  @Tag("slow")
  void followingThePageGivesWhatItShows() throws Exception {
    List<MatchResult> sessions = all(SESSION);
    List<MatchResult> failures = all(FAILURE);
    assertThat(sessions).hasSize(3);
    assertThat(failures).hasSize(2);
    Path frozen = project.resolve("frozen");

    ClassLoader first = buildUpTo(sessions.get(0));
    play(first, sessions.get(0));
    play(first, sessions.get(1));
    Transcript.run(page(), project);
    Fixtures.in(frozen, options(first)).freeze("1.0", project.resolve("saves/quarry"));

    for (MatchResult failure : failures) {
      assertThatThrownBy(Fixtures.in(frozen, options(buildUpTo(failure)))::check)
          .message()
          .isEqualToIgnoringWhitespace(failure.group(1));
    }
    ClassLoader second = builds.get(builds.size() - 1);
    Fixtures.in(frozen, options(second)).accept();
    play(second, sessions.get(2));

    Path checkedIn = Files.createDirectories(EXAMPLE.resolve("src/test/saves/1.0"));
    if ("force".equals(System.getProperty("worldstore.freeze"))) {
      for (Path file : filesIn(frozen)) {
        Files.copy(file, checkedIn.resolve(file.getFileName()), REPLACE_EXISTING);
      }
    }
    assertThat(checkedIn.resolve("expected.jsonl"))
        .hasSameTextualContentAs(frozen.resolve("1.0/expected.jsonl"));
    Fixtures.in(checkedIn.getParent(), options(second)).check();
  }

  /** Compiles the game as the page has it at some point. */
  private ClassLoader buildUpTo(MatchResult point) throws IOException {
    Path sources = Files.createDirectories(project.resolve("sources"));
    for (MatchResult listing : all(FILE)) {
      if (listing.start() < point.start() && listing.group(1).startsWith("src/main/java/")) {
        Files.writeString(
            sources.resolve(Path.of(listing.group(1)).getFileName()), listing.group(2));
      }
    }
    Path classes = project.resolve("classes-" + builds.size());
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "-proc:none",
                "-d",
                classes.toString(),
                "-cp",
                System.getProperty("java.class.path")));
    filesIn(sources).forEach(source -> arguments.add(source.toString()));
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, arguments.toArray(String[]::new)))
        .isZero();
    URLClassLoader build =
        new URLClassLoader(ClassPath.urls(List.of(classes)), getClass().getClassLoader());
    builds.add(build);
    return build;
  }

  private void play(ClassLoader build, MatchResult session) throws ReflectiveOperationException {
    Class<?> rules = build.loadClass("quarry.Game");
    Method play =
        open(build.loadClass("quarry.Main").getDeclaredMethod("play", rules, Scanner.class));
    WorldSpec spec = (WorldSpec) content(build, "SPEC");
    try (World world =
        Saves.in(project.resolve("saves")).openOrCreate("quarry", spec, options(build))) {
      Object game = open(rules.getDeclaredConstructor(World.class)).newInstance(world);
      List<String> lines = session.group(1).lines().toList();
      for (int i = 0; i < lines.size(); i += 2) {
        assertThat(play.invoke(null, game, new Scanner(lines.get(i).substring(2))))
            .isEqualTo(lines.get(i + 1));
      }
    }
  }

  private static WorldOptions options(ClassLoader build) throws ReflectiveOperationException {
    return (WorldOptions) content(build, "OPTIONS");
  }

  private static Object content(ClassLoader build, String field)
      throws ReflectiveOperationException {
    return open(build.loadClass("quarry.Content").getDeclaredField(field)).get(null);
  }

  private static <T extends AccessibleObject> T open(T member) {
    member.setAccessible(true);
    return member;
  }

  private static List<MatchResult> all(Pattern pattern) throws IOException {
    return pattern.matcher(page()).results().toList();
  }

  private static String page() throws IOException {
    return Files.readString(Path.of("docs/tutorial.md"));
  }

  private static List<Path> filesIn(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(Files::isRegularFile).toList();
    }
  }
}

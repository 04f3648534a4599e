package dev.worldstore;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The public API is written down, so that every change to it shows and a break fails the build. */
class PublicApiTest {
  private static final Path LISTING = Path.of("api.txt");
  private static final Path SOURCES = Path.of("src", "main", "java");
  private static final String NEW_DUTY =
      "(Terrain|RecordCodec|UpgradeProgress|\\S*(Listener|\\$(ByChunk|Visitor|Rows)))  .*: abstract .*";
  private static final int SHOWN_MODIFIERS =
      Modifier.PROTECTED | Modifier.STATIC | Modifier.FINAL | Modifier.ABSTRACT;

  @Test
  void theListingIsTheApi() throws IOException, ReflectiveOperationException {
    Set<String> api = new TreeSet<>();
    for (Path source : sources()) {
      describe(Class.forName(className(source), false, getClass().getClassLoader()), api);
    }
    assertThat(api).noneMatch(line -> line.contains("internal."));
    // A game that adds no Jackson module can relocate Jackson, and need not compile against it.
    assertThat(api.stream().filter(line -> line.contains("com.fasterxml")))
        .allMatch(line -> line.startsWith("RecordType  withModule("));

    String update = System.getProperty("worldstore.api");
    List<String> listed = Files.exists(LISTING) ? Files.readAllLines(LISTING) : List.of();
    if (!"force".equals(update)) {
      assertThat(listed.stream().filter(line -> !api.contains(line)))
          .as("what games compiled against is gone; -Dworldstore.api=force accepts such a break")
          .isEmpty();
      assertThat(api.stream().filter(line -> line.matches(NEW_DUTY) && !listed.contains(line)))
          .as("games implement these interfaces, so a new method needs a default")
          .isEmpty();
    }
    if (update != null) {
      Files.writeString(LISTING, String.join("\n", api) + "\n");
    } else {
      assertThat(api.stream().filter(line -> !listed.contains(line)))
          .as("additions to the API; -Dworldstore.api=update lists them")
          .isEmpty();
    }
  }

  /** Returns the files of the API's packages. */
  static List<Path> sources() throws IOException {
    try (Stream<Path> files = Files.walk(SOURCES)) {
      return files
          .filter(
              file -> file.toString().endsWith(".java") && !file.toString().endsWith("-info.java"))
          .filter(file -> !className(file).matches("dev\\.worldstore\\.(internal|cli|lab)\\..*"))
          .toList();
    }
  }

  private static String className(Path source) {
    return SOURCES
        .relativize(source)
        .toString()
        .replace(".java", "")
        .replace(File.separatorChar, '.');
  }

  private static void describe(Class<?> type, Set<String> api) throws IllegalAccessException {
    if (!isVisible(type.getModifiers())) {
      return;
    }
    String kind =
        type.isInterface()
            ? "interface"
            : type.isEnum() ? "enum" : type.isRecord() ? "record" : "class";
    List<String> lines = new ArrayList<>();
    lines.add(
        (kind.equals("class") ? modifiers(type.getModifiers()) : "")
            + (type.isSealed() ? "sealed " : "")
            + kind
            + variables(type.getTypeParameters()));
    Stream.concat(
            Stream.ofNullable(type.getGenericSuperclass()),
            Arrays.stream(type.getGenericInterfaces()))
        .filter(parent -> parent != Object.class && parent != Record.class)
        .forEach(parent -> lines.add("is a " + parent.getTypeName()));
    for (Field field : type.getDeclaredFields()) {
      if (isVisible(field)) {
        // A constant is compiled into its callers, so its value is part of the API.
        boolean constant =
            Modifier.isStatic(field.getModifiers())
                && (field.getType().isPrimitive() || field.getType() == String.class);
        lines.add(
            field.getName()
                + ": "
                + modifiers(field.getModifiers())
                + field.getGenericType().getTypeName()
                + (constant ? " = " + field.get(null) : ""));
      }
    }
    Stream.<Executable>concat(
            Arrays.stream(type.getDeclaredConstructors()), Arrays.stream(type.getDeclaredMethods()))
        .filter(PublicApiTest::isVisible)
        .forEach(member -> lines.add(signature(member)));
    lines.forEach(
        line ->
            api.add(
                (type.getName() + "  " + line)
                    .replaceAll("\\b(dev\\.worldstore|java\\.lang)\\.", "")));
    for (Class<?> nested : type.getDeclaredClasses()) {
      describe(nested, api);
    }
  }

  private static String signature(Executable member) {
    String parameters =
        "(" + names(member.getGenericParameterTypes()) + (member.isVarArgs() ? "...)" : ")");
    String rest =
        variables(member.getTypeParameters())
            + (member.getExceptionTypes().length == 0
                ? ""
                : " throws " + names(member.getGenericExceptionTypes()));
    return member instanceof Method method
        ? method.getName()
            + parameters
            + ": "
            + modifiers(method.getModifiers())
            + method.getGenericReturnType().getTypeName()
            + rest
        : modifiers(member.getModifiers()) + "new" + parameters + rest;
  }

  private static String variables(TypeVariable<?>[] variables) {
    return Arrays.stream(variables)
        .map(each -> " <" + each + " extends " + names(each.getBounds()) + ">")
        .collect(Collectors.joining())
        .replace(" extends java.lang.Object", "");
  }

  private static String names(Type[] types) {
    return Arrays.stream(types).map(Type::getTypeName).collect(Collectors.joining(", "));
  }

  private static String modifiers(int modifiers) {
    return (Modifier.toString(modifiers & SHOWN_MODIFIERS) + " ").stripLeading();
  }

  private static boolean isVisible(Member member) {
    return isVisible(member.getModifiers()) && !member.isSynthetic();
  }

  private static boolean isVisible(int modifiers) {
    return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
  }
}

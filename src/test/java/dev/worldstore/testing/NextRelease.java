package dev.worldstore.testing;

import java.io.IOException;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/**
 * Runs a test in a later release of the library: today's classes in a loader of their own, with
 * more migrations on its class path. The test gets a new instance of its class, so it uses only
 * parameters.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@ExtendWith(NextRelease.Runner.class)
public @interface NextRelease {
  /** The SQL of each further migration. */
  String[] value();

  /** Makes the releases, and runs the tests in them. */
  final class Runner implements InvocationInterceptor {
    private static final String INDEX = "worldstore-formats.txt";
    private static final Map<List<String>, ClassLoader> RELEASES = new HashMap<>();

    /** Writes the resources that make a later release when they come first on a class path. */
    public static Path writeResources(Path folder, List<String> migrations) throws IOException {
      List<String> names =
          new ArrayList<>(Files.readAllLines(Path.of("src/main/resources", INDEX)));
      Path scripts = Files.createDirectories(folder.resolve("worldstore-migrations"));
      for (String sql : migrations) {
        int version = names.size() + 1;
        names.add("V" + version + "__next.sql");
        Files.writeString(
            scripts.resolve(names.get(version - 1)),
            "PRAGMA user_version = " + version + ";\n" + sql);
      }
      Files.write(folder.resolve(INDEX), names);
      return folder;
    }

    @Override
    public void interceptTestMethod(
        Invocation<Void> invocation,
        ReflectiveInvocationContext<Method> call,
        ExtensionContext context)
        throws Throwable {
      invocation.skip();
      Method test = call.getExecutable();
      Class<?> type =
          release(List.of(test.getAnnotation(NextRelease.class).value()))
              .loadClass(test.getDeclaringClass().getName());
      var constructor = type.getDeclaredConstructor();
      Method same = type.getDeclaredMethod(test.getName(), test.getParameterTypes());
      constructor.setAccessible(true);
      same.setAccessible(true);
      try {
        same.invoke(constructor.newInstance(), call.getArguments().toArray());
      } catch (InvocationTargetException e) {
        throw e.getCause();
      }
    }

    private static synchronized ClassLoader release(List<String> migrations) throws IOException {
      if (!RELEASES.containsKey(migrations)) {
        Path folder = Path.of("target", "releases", Integer.toHexString(migrations.hashCode()));
        List<Path> entries =
            new ArrayList<>(List.of(writeResources(folder, migrations), ClassPath.tests()));
        entries.addAll(ClassPath.library());
        RELEASES.put(migrations, new OwnFirst(ClassPath.urls(entries)));
      }
      return RELEASES.get(migrations);
    }

    private static final class OwnFirst extends URLClassLoader {
      OwnFirst(URL[] urls) {
        super(urls, Runner.class.getClassLoader());
      }

      @Override
      protected synchronized Class<?> loadClass(String name, boolean resolve)
          throws ClassNotFoundException {
        if (!name.startsWith("dev.worldstore.")) {
          return super.loadClass(name, resolve);
        }
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : findClass(name);
      }

      @Override
      public URL getResource(String name) {
        URL own = findResource(name);
        return own != null ? own : super.getResource(name);
      }
    }
  }
}

package dev.worldstore.internal.jdbc;

import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.net.URL;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.ResourceProvider;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.flywaydb.core.api.resource.LoadableResource;
import org.jspecify.annotations.Nullable;

/** Sets Flyway up so that it runs the store's own scripts, and nothing of its host's. */
public final class Flyways {
  public static final String HISTORY_TABLE = "worldstore_migrations";

  private Flyways() {}

  public static FluentConfiguration over(DataSource database, Scripts scripts) {
    return Flyway.configure(withoutHostCallbacks())
        // Left to itself, Flyway prints to the console of a game that has no SLF4J provider.
        .loggers("slf4j")
        .dataSource(database)
        .resourceProvider(new OwnScripts(scripts))
        .javaMigrationClassProvider(List::of)
        .table(HISTORY_TABLE)
        .validateMigrationNaming(true)
        .placeholderReplacement(false);
  }

  /** Loads a Flyway and has it work, with its progress kept out of the game's log. */
  public static void run(FluentConfiguration configuration, Consumer<Flyway> work) {
    Flyway flyway = configuration.load();
    FlywayLog.quietly(() -> work.accept(flyway));
  }

  /** Flyway's report runs over many lines, and the driver's sentence is the useful one. */
  public static String reason(Throwable failure) {
    Throwable root = failure;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    return String.valueOf(root.getMessage()).strip().replaceAll("\\s+", " ");
  }

  /** Whatever its settings, Flyway runs the callbacks that it finds in {@code db/callback}. */
  private static ClassLoader withoutHostCallbacks() {
    return new ClassLoader(Flyways.class.getClassLoader()) {
      @Override
      public Enumeration<URL> getResources(String name) throws IOException {
        return name.startsWith("db/") ? Collections.emptyEnumeration() : super.getResources(name);
      }
    };
  }

  private record OwnScripts(Scripts scripts) implements ResourceProvider {
    @Override
    public @Nullable LoadableResource getResource(String name) {
      return scripts.names().contains(name) ? new Script(scripts, name) : null;
    }

    @Override
    public Collection<LoadableResource> getResources(String prefix, String[] suffixes) {
      return scripts.names().stream()
          .filter(
              name -> name.startsWith(prefix) && Arrays.stream(suffixes).anyMatch(name::endsWith))
          .<LoadableResource>map(name -> new Script(scripts, name))
          .toList();
    }
  }

  private static final class Script extends LoadableResource {
    private final Scripts scripts;
    private final String name;

    Script(Scripts scripts, String name) {
      this.scripts = scripts;
      this.name = name;
    }

    @Override
    public Reader read() {
      return new StringReader(scripts.text(name));
    }

    @Override
    public String getAbsolutePath() {
      return scripts.folder() + "/" + name;
    }

    @Override
    public String getAbsolutePathOnDisk() {
      return getAbsolutePath();
    }

    @Override
    public String getFilename() {
      return name;
    }

    @Override
    public String getRelativePath() {
      return name;
    }
  }
}

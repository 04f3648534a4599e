package dev.worldstore.internal.sqlite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.testing.Worlds;
import java.io.File;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The schema that the guard expects is the one that Flyway makes. */
class SchemaScriptsTest {
  @Test
  void everyScriptIsListed() {
    assertThat(Format.SCRIPTS.names())
        .hasSize(Format.VERSION)
        .containsExactlyInAnyOrder(
            new File("migrations").list((in, name) -> name.endsWith(".sql")));
  }

  @Test
  void aNewWorldHasEveryExpectedDefinitionWhole(@TempDir Path saves) throws SQLException {
    Worlds.open(saves).close();
    try (Connection connection = Worlds.connect(Worlds.database(saves))) {
      Schema made = Schema.of(connection);
      assertThat(Schema.expected(Format.VERSION).items())
          .isNotEmpty()
          .allMatch(item -> item.sameAs(made.get(item.name())))
          .allMatch(item -> item.sql().length() < Schema.SQL_CHARS);
    }
  }
}

package dev.worldstore.internal.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresDialectTest {
  private static final String KEYS = "SELECT a FROM (VALUES (0,?),(1,?)) k CROSS JOIN ";

  private final PostgresDialect dialect = new PostgresDialect(null);

  @Test
  void adapt_rewritesLookUpsAndUpsertsAlone() {
    assertThat(dialect.adapt(KEYS + "t WHERE x = k.column2"))
        .isEqualTo(KEYS + "LATERAL (SELECT * FROM t WHERE x = k.column2 OFFSET 0) found");
    assertThat(dialect.adapt("INSERT INTO t (x) VALUES (?) ON CONFLICT (x) DO NOTHING"))
        .isEqualTo("INSERT INTO t (x) VALUES (?) ON CONFLICT (world, x) DO NOTHING");
    String other = "INSERT INTO t (x) VALUES ('a') ON CONFLICT DO NOTHING";
    assertThat(dialect.adapt(other)).isEqualTo(other);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        KEYS + "t WHERE x = k.column2 ORDER BY x",
        KEYS + "t WHERE x = k.column2 LIMIT 1",
        KEYS + "t CROSS JOIN u WHERE x = k.column2",
        KEYS + "t ON x = k.column2",
        "SELECT a FROM t CROSS JOIN u WHERE x = y",
        "INSERT INTO t (x) VALUES (' ON CONFLICT (')",
        "INSERT INTO worldstore.worlds (slot) VALUES (?) ON CONFLICT (slot) DO NOTHING"
      })
  void adapt_refusesWhatItWouldMistranslate(String sql) {
    assertThatThrownBy(() -> dialect.adapt(sql)).hasMessageContaining("does not know");
  }
}

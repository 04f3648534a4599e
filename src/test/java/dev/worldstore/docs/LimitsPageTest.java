package dev.worldstore.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.internal.format.Limits;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class LimitsPageTest {
  private static final Pattern ROW =
      Pattern.compile("(?m)\\| ([\\d,]+)( MiB)?[^|]*\\| `(\\w+)` \\|$");

  @Test
  void thePageGivesEveryLimitItsValue() throws IOException, IllegalAccessException {
    Map<String, Long> stated = new TreeMap<>();
    ROW.matcher(Files.readString(Path.of("docs/limits.md")))
        .results()
        .forEach(
            row ->
                stated.put(
                    row.group(3),
                    Long.parseLong(row.group(1).replace(",", ""))
                        << (row.group(2) == null ? 0 : 20)));
    Map<String, Long> actual = new TreeMap<>();
    for (Field limit : Limits.class.getFields()) {
      actual.put(limit.getName(), limit.getLong(null));
    }
    assertThat(stated).isEqualTo(actual);
  }
}

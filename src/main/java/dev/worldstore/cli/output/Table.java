package dev.worldstore.cli.output;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows on their way to standard output, in bounded memory. {@link TableFormat} starts one. */
public interface Table {
  void row(List<? extends @Nullable Object> values);

  default void add(@Nullable Object... values) {
    row(Arrays.asList(values));
  }

  /** Ends the table. Not called after a failure, so that half a result is no valid JSON. */
  void finish();
}

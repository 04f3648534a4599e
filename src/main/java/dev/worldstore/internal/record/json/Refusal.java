package dev.worldstore.internal.record.json;

import org.jspecify.annotations.Nullable;

/** Why a value would not come back as it is. The path grows as it passes each enclosing value. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final int PATH_CHARS = 200;

  private final StringBuilder path = new StringBuilder();

  /** The problem goes on from "field 'a.b' ", and the remedy is a sentence of its own. */
  Refusal(String problem, String remedy) {
    this(problem, remedy, null);
  }

  Refusal(String problem, String remedy, @Nullable Throwable cause) {
    super(problem + ". " + remedy, cause, false, false);
  }

  Refusal inField(String name) {
    path.insert(0, "." + name);
    return this;
  }

  Refusal at(@Nullable Object indexOrKey) {
    path.insert(0, "[" + indexOrKey + "]");
    return this;
  }

  String describe() {
    if (path.isEmpty()) {
      return "the value " + getMessage();
    }
    String whole = path.substring(path.charAt(0) == '.' ? 1 : 0);
    String shown = whole.length() > PATH_CHARS ? whole.substring(0, PATH_CHARS) + "..." : whole;
    return "field '" + shown + "' " + getMessage();
  }
}

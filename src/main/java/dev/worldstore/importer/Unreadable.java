package dev.worldstore.importer;

import static java.util.Objects.requireNonNull;

/** One part of a source cannot be imported, but the rest can. The message is a clause: "it is…". */
final class Unreadable extends Exception {
  private static final long serialVersionUID = 1;

  private final String kind;

  Unreadable(String reason) {
    this("damaged", reason);
  }

  /** {@code kind} is the word under which the report counts it. */
  Unreadable(String kind, String reason) {
    super(reason);
    this.kind = kind;
  }

  /** Wraps the store's refusal of a value. */
  static Unreadable invalid(Exception refusal) {
    return new Unreadable("it is not valid (" + refusal.getMessage() + ")");
  }

  String kind() {
    return kind;
  }

  String reason() {
    return requireNonNull(getMessage());
  }
}

package dev.worldstore;

import org.jspecify.annotations.Nullable;

/**
 * Names one record: its type's name and its id. Keys are ordered by type, then id, by code point as
 * in the database. A plain value.
 */
public record RecordKey(String type, String id) implements Comparable<RecordKey> {
  @Override
  public int compareTo(RecordKey other) {
    int byType = compareCodePoints(type, other.type);
    return byType != 0 ? byType : compareCodePoints(id, other.id);
  }

  private static int compareCodePoints(String a, String b) {
    int shared = Math.min(a.length(), b.length());
    for (int i = 0; i < shared; i++) {
      if (a.charAt(i) != b.charAt(i)) {
        return Integer.compare(a.codePointAt(i), b.codePointAt(i));
      }
    }
    return a.length() - b.length();
  }

  // The generated ones go through method handles, which are slow until the JIT has inlined them.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RecordKey that && id.equals(that.id) && type.equals(that.type);
  }

  @Override
  public int hashCode() {
    return 31 * type.hashCode() + id.hashCode();
  }

  @Override
  public String toString() {
    return type + " '" + id + "'";
  }
}

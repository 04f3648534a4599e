package dev.worldstore.testing;

import java.io.IOError;
import java.io.IOException;
import java.util.List;

/** Throws what Java code cannot declare, as Kotlin and Lombok do. */
public final class Sneaky {
  private Sneaky() {}

  /** Returns one of each kind of thing that can be thrown. */
  public static List<Throwable> failures() {
    return List.of(
        new IllegalStateException("on purpose"),
        new IOException("on purpose"),
        new NoClassDefFoundError("on purpose"),
        new IOError(new IOException("on purpose")));
  }

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals", "DoNotCallSuggester"})
  public static <R, T extends Throwable> R raise(Throwable failure) throws T {
    throw (T) failure;
  }
}

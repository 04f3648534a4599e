package dev.worldstore.internal.record.json;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one read or write of a value met on its way. */
public final class Findings {
  private final List<UnknownField> unknown = new ArrayList<>();
  private final Set<String> notices = new LinkedHashSet<>();
  private final @Nullable List<Object> objects;

  public Findings() {
    this(null);
  }

  /** A write with these lists the value's objects in order, and leaves unknown fields out. */
  public Findings(@Nullable List<Object> objects) {
    this.objects = objects;
  }

  /** Returns the unknown fields, at any depth. */
  public List<UnknownField> unknown() {
    return unknown;
  }

  /** Returns what the game's author should be told. */
  public Set<String> notices() {
    return notices;
  }

  @Nullable List<Object> objects() {
    return objects;
  }
}

package dev.worldstore.internal.record.json;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one read or write of a value met on its way. */
public final class FieldNotes {
  private final List<UnknownField> unknown = new ArrayList<>();
  private final List<String> notices = new ArrayList<>();
  private final List<UnknownField> inherited;
  private final @Nullable List<Object> objects;
  private @Nullable Object root;

  public FieldNotes() {
    this(List.of(), null);
  }

  private FieldNotes(List<UnknownField> inherited, @Nullable List<Object> objects) {
    this.inherited = inherited;
    this.objects = objects;
  }

  /** Starts a write that gives the outermost object these unknown fields. */
  public static FieldNotes inheriting(List<UnknownField> fields) {
    return new FieldNotes(fields, null);
  }

  /** Starts a write that lists the value's objects in order, and leaves unknown fields out. */
  public static FieldNotes listing(List<Object> objects) {
    return new FieldNotes(List.of(), objects);
  }

  public List<UnknownField> inherited() {
    return inherited;
  }

  /** Returns the unknown fields, at any depth. */
  public List<UnknownField> unknown() {
    return unknown;
  }

  /** Returns what the game's author should be told. */
  public List<String> notices() {
    return notices;
  }

  void startWriting(Object value) {
    root = value;
  }

  /** Returns the unknown fields to write with an object, and notes them. */
  List<UnknownField> toWrite(Object object) {
    if (objects != null) {
      objects.add(object);
      return List.of();
    }
    List<UnknownField> fields =
        object == root && !inherited.isEmpty() ? inherited : UnknownFields.toWrite(object);
    if (!fields.isEmpty()) {
      unknown.addAll(fields);
    }
    return fields;
  }
}

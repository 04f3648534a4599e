package dev.worldstore.internal.record;

import static java.util.Objects.requireNonNull;

import dev.worldstore.internal.format.StoredRecord;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * How a type's older records become today's.
 *
 * @param steps by the version that each starts from
 */
public record Evolution(Map<Integer, UpgradeStep> steps, List<Default> defaults) {
  static final Evolution NONE = new Evolution(Map.of(), List.of());

  /** Turns one version's bytes into the next one's. */
  public interface UpgradeStep {
    byte[] apply(byte[] value) throws IOException;
  }

  /** The value of a field that a stored record lacks. */
  public record Default(List<String> path, Object value) {}

  static UpgradeStep jsonStep(Consumer<Map<String, Object>> edit) {
    return bytes -> {
      Map<String, Object> json = fieldsOf(bytes);
      edit.accept(json);
      return JsonTrees.write(json);
    };
  }

  /** Returns a JSON object as the mutable map that the game's steps and filters get. */
  public static Map<String, Object> fieldsOf(byte[] value) throws IOException {
    Map<String, Object> json = JsonTrees.object(JsonTrees.read(value));
    if (json == null) {
      throw new IOException("its value is no JSON object; withByteUpgrade takes any value");
    }
    return json;
  }

  Evolution plus(int from, UpgradeStep step) {
    Map<Integer, UpgradeStep> all = new HashMap<>(steps);
    all.put(from, step);
    return new Evolution(Map.copyOf(all), defaults);
  }

  Evolution plus(Default added) {
    List<Default> all = new ArrayList<>(defaults);
    all.add(added);
    return new Evolution(steps, List.copyOf(all));
  }

  /**
   * Returns a record's value as {@code version} would have saved it. It may be the record's own
   * array.
   */
  byte[] apply(StoredRecord record, int version) throws IOException {
    if (record.version() > version) {
      throw new IOException(newer(record, version));
    }
    byte[] value = record.version() < version ? record.bytes() : record.value();
    for (int from = record.version(); from < version; from++) {
      value = step(record, from, value);
    }
    if (defaults.isEmpty()) {
      return value;
    }
    Object tree = JsonTrees.read(value);
    boolean filled = false;
    for (Default added : defaults) {
      filled |= fill(tree, added, 0);
    }
    return filled ? JsonTrees.write(tree) : value;
  }

  static String newer(StoredRecord record, int version) {
    return "its version is "
        + record.version()
        + ", which is newer than this game's version "
        + version;
  }

  private byte[] step(StoredRecord record, int from, byte[] value) throws IOException {
    String name = "upgrade step from version " + from + " to " + (from + 1);
    UpgradeStep step = steps.get(from);
    if (step == null) {
      throw new IOException("its version is " + record.version() + ", and there is no " + name);
    }
    try {
      return requireNonNull(step.apply(value), "it returned null");
    } catch (IOException | RuntimeException e) {
      throw new IOException("the " + name + " failed: " + RecordMapper.reason(e), e);
    }
  }

  private static boolean fill(@Nullable Object node, Default added, int depth) throws IOException {
    Map<String, Object> object = JsonTrees.object(node);
    String name = added.path.get(depth);
    boolean filled = false;
    if (node instanceof List<?> list) {
      for (Object element : list) {
        filled |= fill(element, added, name.equals("*") ? depth + 1 : depth);
      }
    } else if (object != null && name.equals("*")) {
      for (Object value : object.values()) {
        filled |= fill(value, added, depth + 1);
      }
    } else if (object != null && depth + 1 < added.path.size()) {
      filled = fill(object.get(name), added, depth + 1);
    } else if (object != null && !object.containsKey(name)) {
      // A copy, as a later default may reach into it.
      object.put(name, JsonTrees.read(JsonTrees.write(added.value)));
      filled = true;
    }
    return filled;
  }
}

package dev.worldstore.internal.record;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.Module;
import dev.worldstore.Position;
import dev.worldstore.RecordCodec;
import dev.worldstore.RecordKey;
import dev.worldstore.RecordType;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.format.RecordQuery;
import dev.worldstore.internal.format.StackLayout;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.format.Tracking;
import dev.worldstore.internal.record.json.Mapping;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The values behind a {@link RecordType}. */
public record RecordDefinition<T>(
    String name,
    int version,
    Class<?> valueClass,
    RecordCodec<T> codec,
    Evolution evolution,
    Traits<T> traits)
    implements RecordType<T> {

  /** One declared index. */
  public record Index<T>(String name, boolean unique, Function<? super T, @Nullable String> key) {}

  /** What the {@code with} methods add. */
  public record Traits<T>(
      Function<? super T, @Nullable Position> position,
      Function<? super T, @Nullable RecordKey> parent,
      List<Index<T>> indexes,
      Consumer<T> check,
      BiFunction<T, UnaryOperator<String>, T> items,
      Tracking tracking) {
    static <T> Traits<T> none() {
      return new Traits<>(
          value -> null,
          value -> null,
          List.of(),
          value -> {},
          (value, rename) -> value,
          Tracking.NONE);
    }
  }

  public RecordDefinition {
    Limits.identifier("The record type", name);
    Limits.range("The version of record type '" + name + "'", version, 1, Integer.MAX_VALUE);
  }

  public static <T> RecordDefinition<T> of(RecordType<T> type) {
    return (RecordDefinition<T>) type;
  }

  public static <T> RecordDefinition<T> json(String name, int version, Class<T> valueClass) {
    return plain(name, version, valueClass, new JsonCodec<>(valueClass));
  }

  public static <T> RecordDefinition<T> binary(String name, int version, RecordCodec<T> codec) {
    return plain(name, version, codec.getClass(), codec);
  }

  static <T> RecordDefinition<T> plain(
      String name, int version, Class<?> valueClass, RecordCodec<T> codec) {
    return new RecordDefinition<>(name, version, valueClass, codec, Evolution.NONE, Traits.none());
  }

  public static RecordDefinition<byte[]> bytes(String name, int version) {
    return binary(
        name,
        version,
        new RecordCodec<>() {
          @Override
          public byte[] encode(byte[] value) {
            return value;
          }

          @Override
          public byte[] decode(byte[] bytes) {
            return bytes;
          }
        });
  }

  @Override
  public RecordType<T> withSubtype(String subtypeName, Class<?> subtype) {
    return withJson(setup -> setup.plus(subtypeName, subtype));
  }

  @Override
  public RecordType<T> withModule(Module module) {
    return withJson(setup -> setup.plus(requireNonNull(module)));
  }

  private RecordType<T> withJson(UnaryOperator<Mapping.Setup> more) {
    if (!(codec instanceof JsonFormat<T> json)) {
      throw new WorldStoreException.Invalid("Record type '" + name + "' is not saved as JSON");
    }
    return new RecordDefinition<>(name, version, valueClass, json.with(more), evolution, traits);
  }

  @Override
  public RecordType<T> withPosition(Function<? super T, @Nullable Position> position) {
    return with(
        new Traits<>(
            position, traits.parent, traits.indexes, traits.check, traits.items, traits.tracking));
  }

  @Override
  public RecordType<T> withParent(Function<? super T, @Nullable RecordKey> parent) {
    return with(
        new Traits<>(
            traits.position, parent, traits.indexes, traits.check, traits.items, traits.tracking));
  }

  @Override
  public RecordType<T> withIndex(String index, Function<? super T, @Nullable String> key) {
    return with(new Index<>(index, false, key));
  }

  @Override
  public RecordType<T> withUniqueIndex(String index, Function<? super T, @Nullable String> key) {
    return with(new Index<>(index, true, key));
  }

  @Override
  public RecordType<T> withCheck(Consumer<? super T> check) {
    return with(
        new Traits<>(
            traits.position,
            traits.parent,
            traits.indexes,
            traits.check.andThen(check),
            traits.items,
            traits.tracking));
  }

  @Override
  public RecordType<T> withItems(BiFunction<T, UnaryOperator<String>, T> rename) {
    return with(
        new Traits<>(
            traits.position, traits.parent, traits.indexes, traits.check, rename, traits.tracking));
  }

  @Override
  public RecordType<T> withUpgrade(int from, Consumer<Map<String, Object>> step) {
    return with(from, Evolution.jsonStep(requireNonNull(step)));
  }

  @Override
  public RecordType<T> withByteUpgrade(int from, UnaryOperator<byte[]> step) {
    return with(from, step::apply);
  }

  @Override
  public RecordType<T> withDefault(String field, Object value) {
    List<String> path = List.of(field.split("\\.", -1));
    if (!isJson()) {
      throw new WorldStoreException.Invalid(
          "Record type '" + name + "' is not saved as JSON, so it has no field '" + field + "'");
    }
    if (path.contains("") || path.get(path.size() - 1).equals("*")) {
      throw new WorldStoreException.Invalid(
          "'" + field + "' names no field, as 'lock' or 'stacks.wear' would");
    }
    return with(evolution.plus(new Evolution.Default(path, requireNonNull(value))));
  }

  private RecordType<T> with(int from, Evolution.UpgradeStep step) {
    String start = "Record type '" + name + "' ";
    if (from < 1 || from >= version) {
      throw new WorldStoreException.Invalid(
          start + "is at version " + version + ", so it has no step from version " + from);
    }
    if (evolution.steps().containsKey(from)) {
      throw new WorldStoreException.Invalid(start + "has two steps from version " + from);
    }
    return with(evolution.plus(from, step));
  }

  @Override
  public RecordType<T> withStacks(String list, String item, String count) {
    if (!isJson()) {
      throw new WorldStoreException.Invalid(
          "Record type '" + name + "' is not saved as JSON, so it has no stacks");
    }
    return with(new Tracking(new StackLayout(list, item, count), traits.tracking.everyVersion()));
  }

  @Override
  public RecordType<T> withVersions() {
    return with(new Tracking(traits.tracking.stacks(), true));
  }

  private RecordType<T> with(Tracking tracking) {
    return with(
        new Traits<>(
            traits.position, traits.parent, traits.indexes, traits.check, traits.items, tracking));
  }

  private RecordType<T> with(Evolution evolution) {
    return new RecordDefinition<>(name, version, valueClass, codec, evolution, traits);
  }

  private RecordType<T> with(Index<T> index) {
    Limits.identifier("The index", index.name);
    if (hasIndex(index.name)) {
      throw new WorldStoreException.Invalid(
          "Record type '" + name + "' has index '" + index.name + "' twice");
    }
    List<Index<T>> all = new ArrayList<>(traits.indexes);
    all.add(index);
    all.sort(Comparator.comparing(Index::name));
    Limits.range("The number of indexes", all.size(), 0, Limits.INDEXES);
    return with(
        new Traits<>(
            traits.position,
            traits.parent,
            List.copyOf(all),
            traits.check,
            traits.items,
            traits.tracking));
  }

  private RecordType<T> with(Traits<T> traits) {
    return new RecordDefinition<>(name, version, valueClass, codec, evolution, traits);
  }

  private boolean hasIndex(String index) {
    return traits.indexes.stream().anyMatch(declared -> declared.name.equals(index));
  }

  /** Returns whether it is saved as JSON, not as opaque bytes. */
  public boolean isJson() {
    return codec instanceof JsonFormat;
  }

  /** Returns whether a stored index key, {@code index=key}, belongs to a unique index. */
  public boolean isUnique(String indexKey) {
    return traits.indexes.stream()
        .anyMatch(index -> index.unique && indexKey.startsWith(index.name + "="));
  }

  /** Returns whether another definition of this name reads and writes the same records. */
  public boolean savesAs(RecordDefinition<?> other) {
    return version == other.version
        && valueClass == other.valueClass
        && Objects.equals(indexSignature(), other.indexSignature());
  }

  /** Returns the query for a key in one of its indexes. */
  public RecordQuery byIndex(String index, String key) {
    if (!hasIndex(index)) {
      throw new WorldStoreException.Invalid(
          "Record type '" + name + "' has no index '" + index + "'");
    }
    return RecordQuery.byIndex(name, StoredRecord.indexKey(index, key));
  }

  /** Returns the names of its indexes as one text, or null if it has none. */
  public @Nullable String indexSignature() {
    if (traits.indexes.isEmpty()) {
      return null;
    }
    StringJoiner signature = new StringJoiner(" ");
    traits.indexes.forEach(index -> signature.add(index.name + (index.unique ? "!" : "")));
    return signature.toString();
  }

  /** Does the slow part of its first use. */
  public void warm() {
    if (codec instanceof JsonFormat<T> json) {
      json.warm();
    }
  }

  @Override
  public String toString() {
    return name
        + " v"
        + version
        + " ("
        + valueClass.getName()
        + (traits.indexes.isEmpty() ? "" : ", by " + indexSignature())
        + ")";
  }
}

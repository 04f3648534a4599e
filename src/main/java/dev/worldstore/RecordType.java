package dev.worldstore;

import com.fasterxml.jackson.databind.Module;
import dev.worldstore.internal.record.RecordDefinition;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A kind of record under a stable name: a player, an entity, a chest. A plain value.
 *
 * <p>The factories and each {@code with} method return a new type, or throw {@link
 * WorldStoreException.Invalid}. Names of types and indexes are 1 to 64 of {@code A-Z a-z 0-9 _ - .
 * : /}. The functions given to it must be pure and thread-safe: the threads that put and read call
 * them.
 *
 * @param <T> the game's class
 */
public sealed interface RecordType<T> permits RecordDefinition {
  /**
   * Returns a type that is saved as JSON, which SQL can read. Versions start at 1. A value is its
   * fields that are neither static nor transient; getters and setters play no part unless they have
   * Jackson's annotations. A put of a value that would not load as it is throws {@link
   * WorldStoreException.Invalid}.
   */
  static <T> RecordType<T> json(String name, int version, Class<T> valueClass) {
    return Implementation.jsonType(name, version, valueClass);
  }

  /** Returns a type that the game's own codec saves as opaque bytes. */
  static <T> RecordType<T> binary(String name, int version, RecordCodec<T> codec) {
    return Implementation.binaryType(name, version, codec);
  }

  /** Returns a type whose values are opaque bytes. */
  static RecordType<byte[]> bytes(String name, int version) {
    return Implementation.bytesType(name, version);
  }

  /** Returns the name under which records of this type are saved. */
  String name();

  /** Returns the version with which they are saved. */
  int version();

  /** Returns the key of the record of this type with an id. */
  default RecordKey key(String id) {
    return new RecordKey(name(), id);
  }

  /**
   * Lets a class stand wherever a supertype of the game's own is declared, at any depth. It is
   * saved with {@code "@type": name}. What a sealed type permits needs this only to have another
   * name than its simple one. Of a class's names all are loaded, and the last is saved.
   */
  RecordType<T> withSubtype(String name, Class<?> subtype);

  /** Adds a Jackson module, such as one with the game's own serializers. */
  RecordType<T> withModule(Module module);

  /** Gives records a position, or none for null. Putting a record with another one moves it. */
  RecordType<T> withPosition(Function<? super T, @Nullable Position> position);

  /**
   * Gives records a parent, or none for null. A new parent must exist or be put by the same change,
   * and must not lie below the record.
   */
  RecordType<T> withParent(Function<? super T, @Nullable RecordKey> parent);

  /**
   * Adds an index for {@link Repository#find}; a record whose key is null is left out. An index
   * added to a world that has records is built when the type is registered. To change what an index
   * holds, give it a new name. A type has at most 16.
   */
  RecordType<T> withIndex(String index, Function<? super T, @Nullable String> key);

  /**
   * Adds an index in which no two records have the same key. It is checked at each put, so for two
   * records to swap keys a change first puts one with no key; a {@link DirtySet} needs no such
   * step.
   */
  RecordType<T> withUniqueIndex(String index, Function<? super T, @Nullable String> key);

  /** Adds a check that runs on every put and load, and refuses a value by throwing. */
  RecordType<T> withCheck(Consumer<? super T> check);

  /**
   * Adds the step that turns the JSON of version {@code from} into that of the next. Steps run when
   * an older record is read, or all at once in {@link World#upgradeRecords}. Objects are mutable
   * maps and arrays mutable lists. Numbers are exact: Long (BigInteger past its range) or
   * BigDecimal (Double for -0.0). A step may put any value that a record's class may hold.
   */
  RecordType<T> withUpgrade(int from, Consumer<Map<String, Object>> step);

  /** As {@link #withUpgrade}, on a copy of the stored bytes, which for JSON are UTF-8. */
  RecordType<T> withByteUpgrade(int from, UnaryOperator<byte[]> step);

  /**
   * Gives an added field its value in records that lack it, with no new version and no step. A
   * nested field is written {@code stacks.wear}: lists are passed through, and {@code *} stands for
   * every key of a map.
   */
  RecordType<T> withDefault(String field, Object value);

  /**
   * Has {@link WorldOptions#withItemRename item renames} apply to loaded values, before their
   * check. {@code rename} gets a value and what gives an item's name of today, and returns the
   * value to use. Items in {@linkplain #withStacks declared stacks} are renamed without it.
   */
  RecordType<T> withItems(BiFunction<T, UnaryOperator<String>, T> rename);

  /**
   * Declares where its JSON holds items, so that {@link RecordHistory} has their moves and a
   * rollback can undo them. A version is kept whenever the stacks change, and none for other
   * changes, such as motion. {@link WorldOptions#withItemRename Item renames} apply to the stacks
   * as they load. {@link Player} has this built in.
   *
   * @param list the field with the list of stacks; a nested one is written {@code bag.stacks}
   * @param item the field of a stack that names its item
   * @param count the field of a stack that counts it
   */
  RecordType<T> withStacks(String list, String item, String count);

  /** Has {@link RecordHistory} keep every version of its records. */
  RecordType<T> withVersions();
}

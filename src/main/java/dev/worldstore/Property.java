package dev.worldstore;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A typed item of a world's metadata. Set it with {@link Change#set} and read it with {@link
 * World#get(Property)}; one that was never set is absent, not zero. A plain value.
 *
 * @param <T> the type of its value
 */
public final class Property<T> {
  /** The name that a slot menu shows: free text. */
  public static final Property<String> DISPLAY_NAME = new Property<>("display_name", Kind.TEXT);

  /** The name of the player whose world this is. */
  public static final Property<String> PLAYER_NAME = new Property<>("player_name", Kind.TEXT);

  /** The game mode, in the game's own words. */
  public static final Property<String> GAME_MODE = new Property<>("game_mode", Kind.TEXT);

  /** The difficulty, in the game's own words. */
  public static final Property<String> DIFFICULTY = new Property<>("difficulty", Kind.TEXT);

  /** Where new players appear. */
  public static final Property<Position> SPAWN = new Property<>("spawn", Kind.POSITION);

  private enum Kind {
    TEXT,
    LONG,
    DOUBLE,
    BOOLEAN,
    POSITION
  }

  private final String key;
  private final Kind kind;

  private Property(String key, Kind kind) {
    this.key = key;
    this.kind = kind;
  }

  /** Returns a text property of the game's own. */
  public static Property<String> ofText(String name) {
    return own(name, Kind.TEXT);
  }

  /** Returns a whole-number property of the game's own. */
  public static Property<Long> ofLong(String name) {
    return own(name, Kind.LONG);
  }

  /** Returns a floating-point property of the game's own, which is kept to the last bit. */
  public static Property<Double> ofDouble(String name) {
    return own(name, Kind.DOUBLE);
  }

  /** Returns a true-or-false property of the game's own. */
  public static Property<Boolean> ofBoolean(String name) {
    return own(name, Kind.BOOLEAN);
  }

  /** Returns a position property of the game's own. */
  public static Property<Position> ofPosition(String name) {
    return own(name, Kind.POSITION);
  }

  private static <T> Property<T> own(String name, Kind kind) {
    return new Property<>("game:" + name, kind);
  }

  /** Returns its key in the {@code world_info} view; the game's own start with {@code game:}. */
  public String key() {
    return key;
  }

  /** Returns a value as {@link WorldInfo#metadata} and the {@code world_info} view show it. */
  public String format(T value) {
    return value instanceof Position at
        ? at.x() + " " + at.y() + " " + at.z() + " " + at.dimension()
        : value.toString();
  }

  /**
   * Returns the value of a stored text.
   *
   * @throws WorldStoreException.Invalid if the text is of another type
   */
  @SuppressWarnings("unchecked") // The factories pair each kind with its T.
  public T parse(String text) {
    try {
      Object value =
          switch (kind) {
            case TEXT -> text;
            case LONG -> Long.valueOf(text);
            case DOUBLE -> Double.valueOf(text);
            case BOOLEAN -> parseBoolean(text);
            case POSITION -> parsePosition(text.split(" ", -1));
          };
      return (T) value;
    } catch (IllegalArgumentException e) {
      throw new WorldStoreException.Invalid(
          "Property "
              + key
              + " holds '"
              + text
              + "', which is no "
              + kind.name().toLowerCase(Locale.ROOT),
          e);
    }
  }

  private static boolean parseBoolean(String text) {
    if (!text.equals("true") && !text.equals("false")) {
      throw new IllegalArgumentException("neither true nor false");
    }
    return text.equals("true");
  }

  private static Position parsePosition(String[] parts) {
    if (parts.length != 4) {
      throw new IllegalArgumentException("not x y z dimension");
    }
    return new Position(
        Integer.parseInt(parts[3]),
        Double.parseDouble(parts[0]),
        Double.parseDouble(parts[1]),
        Double.parseDouble(parts[2]));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Property<?> that && key.equals(that.key) && kind == that.kind;
  }

  @Override
  public int hashCode() {
    return key.hashCode();
  }

  @Override
  public String toString() {
    return key;
  }
}

package dev.worldstore.internal.format;

import dev.worldstore.WorldStoreException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What history keeps of a record type. It is saved in the world's metadata, so that neither the
 * writer nor a tool needs the game's classes.
 *
 * @param stacks where the type holds items, if it does
 * @param everyVersion whether a version is kept even when the stacks stay the same
 */
public record Tracking(@Nullable StackLayout stacks, boolean everyVersion) {
  public static final Tracking NONE = new Tracking(null, false);

  /** The type that holds items with no declaration, as it did in format 1. */
  public static final String PLAYER_TYPE = "player";

  public static final StackLayout PLAYER_STACKS = new StackLayout("items", "item", "count");

  private static final Pattern TEXT =
      Pattern.compile(
          "\\{(?:\"stacks\":\"([^\"]*)\",\"item\":\"([^\"]*)\",\"count\":\"([^\"]*)\",)?"
              + "\"every_version\":(true|false)}");

  /** Returns what holds for a type with this item of metadata, or with none. */
  public static Tracking of(String type, @Nullable String text) {
    Matcher parts = TEXT.matcher(text == null ? "" : text);
    boolean declared = parts.matches();
    StackLayout stacks = type.equals(PLAYER_TYPE) ? PLAYER_STACKS : null;
    try {
      if (declared && parts.group(1) != null) {
        stacks = new StackLayout(parts.group(1), parts.group(2), parts.group(3));
      }
    } catch (WorldStoreException.Invalid editedByHand) {
      // It counts as no declaration, so that it cannot fail a batch. The game's next put mends it.
    }
    return new Tracking(stacks, declared && parts.group(4).equals("true"));
  }

  public boolean keepsVersions() {
    return everyVersion || stacks != null;
  }

  /** Returns it as JSON for the metadata, or null if there is nothing to declare. */
  public @Nullable String text() {
    if (!keepsVersions()) {
      return null;
    }
    String layout =
        stacks == null
            ? ""
            : "\"stacks\":\""
                + stacks.list()
                + "\",\"item\":\""
                + stacks.item()
                + "\",\"count\":\""
                + stacks.count()
                + "\",";
    return "{" + layout + "\"every_version\":" + everyVersion + "}";
  }
}

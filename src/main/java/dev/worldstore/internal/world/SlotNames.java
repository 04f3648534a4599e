package dev.worldstore.internal.world;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.worldstore.WorldStoreException;
import java.text.Normalizer;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Slots are the names that Linux, macOS and Windows all take for one plain, visible folder. */
public final class SlotNames {
  private static final int MAX_BYTES = 255;

  /** Leaves room for a number, however many bytes each character takes. */
  private static final int TYPED_CHARS = 60;

  /** Besides what Windows forbids, these break a line or reverse the text around them. */
  private static final Pattern FORBIDDEN =
      Pattern.compile(
          "[<>:\"/\\\\|?*\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}\\x{202A}-\\x{202E}\\x{2066}-\\x{2069}]");

  private static final Pattern DEVICE =
      Pattern.compile("(?i)(con|conin\\$|conout\\$|prn|aux|nul|(com|lpt)[0-9¹²³]) *(\\..*)?");
  private static final Pattern INVISIBLE = Pattern.compile("\\p{Cf}");

  private SlotNames() {}

  /** Returns a valid slot, or refuses it with the rule that it breaks. */
  public static String checked(String slot) {
    if (slot.isEmpty() || slot.getBytes(UTF_8).length > MAX_BYTES) {
      throw refusal(slot, "takes 1 to " + MAX_BYTES + " bytes of UTF-8");
    } else if (FORBIDDEN.matcher(slot).find()) {
      throw refusal(slot, "holds none of < > : \" / \\ | ? * and no control character");
    } else if (slot.startsWith(".") || slot.endsWith(".") || slot.endsWith(" ")) {
      throw refusal(slot, "does not start with a dot, or end with a dot or a space");
    } else if (DEVICE.matcher(slot).matches()) {
      throw refusal(slot, "is not the name of a Windows device, such as con");
    }
    return slot;
  }

  private static WorldStoreException refusal(String slot, String rule) {
    return new WorldStoreException.Invalid("'" + slot + "' is no slot: a slot " + rule);
  }

  /** Returns the same text for any two names that some file system takes for one. */
  public static String folded(String name) {
    String visible = INVISIBLE.matcher(name).replaceAll("");
    return Normalizer.normalize(visible, Normalizer.Form.NFD)
        .toLowerCase(Locale.ROOT)
        .toUpperCase(Locale.ROOT);
  }

  /** Returns the valid slot that is closest to what a player typed. */
  static String closestTo(String typed, Predicate<String> canStore) {
    String spaced =
        FORBIDDEN.matcher(Normalizer.normalize(typed, Normalizer.Form.NFC)).replaceAll(" ");
    StringBuilder kept = new StringBuilder();
    spaced
        .replaceAll("\\h+", " ")
        .replaceFirst("^[. ]+", "")
        .codePoints()
        .limit(TYPED_CHARS)
        .mapToObj(Character::toString)
        .forEach(character -> kept.append(canStore.test(character) ? character : "_"));
    String name = kept.toString().replaceFirst("[. ]+$", "");
    if (name.isEmpty()) {
      return "World";
    }
    return DEVICE.matcher(name).matches() ? "_" + name : name;
  }
}

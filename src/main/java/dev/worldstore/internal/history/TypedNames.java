package dev.worldstore.internal.history;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.Limits;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Finds the actors or blocks that a person means by what they typed. */
final class TypedNames {
  private static final int MAX_TYPED_CHARS = 1 << 16;
  private static final int SUGGESTIONS = 5;

  /** A name in lower case, and taken apart if it is a block's. */
  private record Parts(String namespace, String word, Set<String> state) {
    /** Returns whether this, as typed, says nothing that a known name contradicts. */
    boolean fits(Parts known) {
      return word.equals(known.word)
          && (namespace.isEmpty() || namespace.equals(known.namespace))
          && known.state.containsAll(state);
    }
  }

  private final boolean blocks;
  private final SortedSet<String> known;

  private TypedNames(boolean blocks, Set<String> known) {
    this.blocks = blocks;
    this.known = new TreeSet<>(known);
  }

  static TypedNames ofActors(Set<String> known) {
    return new TypedNames(false, known);
  }

  static TypedNames ofBlocks(Set<String> known) {
    return new TypedNames(true, known);
  }

  /** Returns the known names that some typed names, or lists of them, stand for. */
  String[] find(Set<String> typed) {
    Set<String> found = new TreeSet<>();
    for (String text : new TreeSet<>(typed)) {
      Limits.text("A filter's name", text, 0, MAX_TYPED_CHARS);
      List<String> whole = meanings(text);
      found.addAll(whole);
      for (String item : whole.isEmpty() ? items(text) : List.<String>of()) {
        List<String> meant = meanings(item);
        if (meant.isEmpty()) {
          throw unknown(item);
        }
        found.addAll(meant);
      }
    }
    return found.toArray(String[]::new);
  }

  /** Splits a list at its commas, but not at those of a block's state. */
  private List<String> items(String text) {
    List<String> items = new ArrayList<>();
    boolean inState = false;
    for (int start = 0, i = 0; i <= text.length(); i++) {
      char c = i < text.length() ? text.charAt(i) : ',';
      inState = blocks && i < text.length() && (c == '[' || (inState && c != ']'));
      if (!inState && (c == ',' || c == '\uff0c')) {
        items.add(text.substring(start, i).strip());
        start = i + 1;
      }
    }
    items.removeIf(String::isEmpty);
    return items.isEmpty() ? List.of(text) : items;
  }

  private List<String> meanings(String text) {
    for (String exact : List.of(text, text.strip())) {
      if (known.contains(exact)) {
        return List.of(exact);
      }
    }
    Parts typed = parts(text);
    List<String> fitting = known.stream().filter(name -> typed.fits(parts(name))).toList();
    List<String> same = fitting.stream().filter(name -> typed.equals(parts(name))).toList();
    List<String> meant = same.isEmpty() ? fitting : same;
    List<String> distinct = meant.stream().map(this::withoutState).distinct().toList();
    if (distinct.size() > 1) {
      throw new WorldStoreException.Invalid(
          "The %s '%s' could be %s; give the exact name".formatted(kind(), text, either(distinct)));
    }
    return meant;
  }

  private Parts parts(String name) {
    String plain =
        Normalizer.normalize(name, Normalizer.Form.NFKC).strip().toLowerCase(Locale.ROOT);
    if (!blocks) {
      return new Parts("", plain, Set.of());
    }
    String base = withoutState(plain);
    String state = plain.substring(base.length()).replace(" ", "").replaceAll("^\\[|]$", "");
    int colon = base.indexOf(':');
    return new Parts(
        base.substring(0, Math.max(0, colon)).strip(),
        base.substring(colon + 1).strip().replace(' ', '_'),
        state.isEmpty() ? Set.of() : Set.copyOf(List.of(state.split(","))));
  }

  private String withoutState(String name) {
    int bracket = blocks && name.endsWith("]") ? name.indexOf('[') : -1;
    return bracket < 0 ? name : name.substring(0, bracket);
  }

  private WorldStoreException unknown(String text) {
    String word = parts(text).word;
    Map<String, Integer> near = new TreeMap<>();
    for (String name : known) {
      String other = parts(name).word;
      int allowed = Math.max(2, other.length() / 3);
      if (word.equals(other)) {
        near.put(name, 0);
      } else if (word.length() > 2 && other.contains(word)) {
        near.put(withoutState(name), allowed);
      } else if (Math.abs(word.length() - other.length()) <= allowed) {
        int distance = distance(word, other);
        if (distance <= allowed && distance < other.length()) {
          near.put(withoutState(name), distance);
        }
      }
    }
    List<String> nearest = near.keySet().stream().sorted(Comparator.comparing(near::get)).toList();
    return new WorldStoreException.NotFound(
        (blocks ? "The world has never had a block '" : "History has no change by the actor '")
            + text
            + (nearest.isEmpty() ? "'" : "'; did you mean " + either(nearest) + "?"));
  }

  /** Returns how many letters must be added, removed or replaced to turn one text into another. */
  private static int distance(String from, String to) {
    int[] row = IntStream.rangeClosed(0, to.length()).toArray();
    for (int i = 0; i < from.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 0; j < to.length(); j++) {
        int replaced = diagonal + (from.charAt(i) == to.charAt(j) ? 0 : 1);
        diagonal = row[j + 1];
        row[j + 1] = Math.min(replaced, Math.min(row[j], row[j + 1]) + 1);
      }
    }
    return row[to.length()];
  }

  private String kind() {
    return blocks ? "block" : "actor";
  }

  private static String either(List<String> names) {
    return names.stream().limit(SUGGESTIONS).collect(Collectors.joining("' or '", "'", "'"));
  }
}

package dev.worldstore.lab.map;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** Gives the cells of some surfaces their colours, and says what each colour means. */
public final class Legend {
  private static final int[] OLD_TO_NEW = {
    0x4553a8, 0x3585b5, 0x35b0a0, 0x8fd15c, 0xf6d548, 0xff8a3d
  };
  private static final Key DUG = new Key("dug out", 0x5b4a66);
  private static final Key NO_HISTORY = new Key("no history", 0x596068);
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

  /** A colour, what it means, and how many cells have it. */
  public record Swatch(String label, int rgb, long cells) {}

  private record Key(String label, int rgb) {}

  private final Colouring colouring;
  private final Map<String, Key> byName = new HashMap<>();
  private final Map<Key, Long> counts = new HashMap<>();
  private final long[] periodStarts;
  private final List<Key> periods;

  public Legend(Colouring colouring, List<Surface> surfaces) {
    this.colouring = colouring;
    periodStarts = colouring == Colouring.AGE ? periodStarts(surfaces) : new long[0];
    periods = IntStream.range(0, periodStarts.length).mapToObj(this::period).toList();
    for (Surface surface : surfaces) {
      for (int cell = 0; cell < surface.cells(); cell++) {
        if (surface.block(cell) >= 0) {
          counts.merge(key(surface, cell), 1L, Long::sum);
        }
      }
    }
  }

  /** Returns the colours in use: periods from the newest, and others from the commonest. */
  public List<Swatch> entries() {
    return counts.entrySet().stream()
        .sorted(
            Comparator.comparing((Map.Entry<Key, Long> count) -> -periods.indexOf(count.getKey()))
                .thenComparing(count -> -count.getValue())
                .thenComparing(count -> count.getKey().label))
        .map(count -> new Swatch(count.getKey().label, count.getKey().rgb, count.getValue()))
        .toList();
  }

  int rgb(Surface surface, int cell) {
    return key(surface, cell).rgb;
  }

  private Key key(Surface surface, int cell) {
    if (colouring == Colouring.BLOCK) {
      String name = surface.names().get(surface.block(cell));
      return surface.isDug(cell) ? DUG : byName.computeIfAbsent(name, Legend::block);
    }
    Surface.Stamp stamp = surface.stamp(cell);
    if (stamp == null) {
      return NO_HISTORY;
    }
    if (colouring == Colouring.ACTOR) {
      return byName.computeIfAbsent(stamp.actor(), name -> new Key(name, Colours.ofActor(name)));
    }
    int found = Arrays.binarySearch(periodStarts, stamp.time());
    return periods.get(found >= 0 ? found : -found - 2);
  }

  private static Key block(String name) {
    return new Key(Colours.kind(name), Colours.ofBlock(name));
  }

  private Key period(int index) {
    int last = OLD_TO_NEW.length - 1;
    int rgb =
        OLD_TO_NEW[periodStarts.length == 1 ? last : index * last / (periodStarts.length - 1)];
    return new Key("from " + TIME.format(Instant.ofEpochMilli(periodStarts[index])), rgb);
  }

  /** Periods of about equally many cells tell more than equally long ones would. */
  private static long[] periodStarts(List<Surface> surfaces) {
    long[] times =
        surfaces.stream()
            .flatMap(surface -> IntStream.range(0, surface.cells()).mapToObj(surface::stamp))
            .filter(Objects::nonNull)
            .mapToLong(stamp -> Math.floorDiv(stamp.time(), 1000) * 1000)
            .sorted()
            .toArray();
    return IntStream.range(0, times.length == 0 ? 0 : OLD_TO_NEW.length)
        .mapToLong(i -> times[i * times.length / OLD_TO_NEW.length])
        .distinct()
        .toArray();
  }
}

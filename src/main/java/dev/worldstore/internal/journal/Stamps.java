package dev.worldstore.internal.journal;

import dev.worldstore.internal.format.ByteSink;
import dev.worldstore.internal.format.ByteSource;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.RandomAccess;
import java.util.function.UnaryOperator;

/**
 * The time and actor of each of some changes. Most changes are tiny, so these are held in columns,
 * and each actor's name is held, hashed and indexed once.
 */
public final class Stamps extends AbstractList<ChangeLog.Stamp> implements RandomAccess {
  private final long[] times;
  private final int[] actorOf;
  private final List<String> actors;
  private final int size;

  private Stamps(long[] times, int[] actorOf, List<String> actors, int size) {
    this.times = times;
    this.actorOf = actorOf;
    this.actors = actors;
    this.size = size;
  }

  /** Collects stamps in order of their changes. */
  public static final class Builder {
    private final List<String> actors = new ArrayList<>();
    private final Map<String, Integer> numbers = new HashMap<>();
    private long[] times = new long[16];
    private int[] actorOf = new int[16];

    /** Stamps the change after the last one that counts, and returns whether its actor is new. */
    public boolean set(int change, long time, String actor) {
      if (change == times.length) {
        actorOf = Arrays.copyOf(actorOf, change * 2);
        times = Arrays.copyOf(times, change * 2);
      }
      times[change] = time;
      // An actor often makes many changes in a row.
      if (change > 0 && actor.equals(actors.get(actorOf[change - 1]))) {
        actorOf[change] = actorOf[change - 1];
        return false;
      }
      Integer number = numbers.get(actor);
      actorOf[change] = number != null ? number : actors.size();
      if (number == null) {
        actors.add(actor);
        numbers.put(actor, actorOf[change]);
      }
      return number == null;
    }

    /** Returns the first stamps, without copying them. */
    public Stamps first(int count) {
      return new Stamps(times, actorOf, actors, count);
    }
  }

  public static Stamps copyOf(List<ChangeLog.Stamp> stamps) {
    Builder all = new Builder();
    for (int i = 0; i < stamps.size(); i++) {
      all.set(i, stamps.get(i).time(), stamps.get(i).actor());
    }
    return all.first(stamps.size());
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public ChangeLog.Stamp get(int change) {
    return new ChangeLog.Stamp(time(Objects.checkIndex(change, size)), actor(change));
  }

  public long time(int change) {
    return times[change];
  }

  public String actor(int change) {
    return actors.get(actorOf[change]);
  }

  /** Returns the place of a change's actor in {@link #actors}. */
  int actorNumber(int change) {
    return actorOf[change];
  }

  List<String> actors() {
    return actors;
  }

  /** Returns the same stamps, with each actor's name replaced by an equal one. */
  public Stamps sharingActors(UnaryOperator<String> shared) {
    return new Stamps(times, actorOf, actors.stream().map(shared).toList(), size);
  }

  /** Returns a copy of a range, which lists only its own actors. */
  Stamps range(int from, int to) {
    List<String> own = new ArrayList<>();
    int[] numberPlusOne = new int[actors.size()];
    int[] renumbered = new int[to - from];
    for (int i = 0; i < renumbered.length; i++) {
      int actor = actorOf[from + i];
      if (numberPlusOne[actor] == 0) {
        own.add(actors.get(actor));
        numberPlusOne[actor] = own.size();
      }
      renumbered[i] = numberPlusOne[actor] - 1;
    }
    return new Stamps(Arrays.copyOfRange(times, from, to), renumbered, own, to - from);
  }

  ByteSink write(ByteSink out) {
    for (int i = 0; i < size; i++) {
      out.signed(times[i] - (i == 0 ? 0 : times[i - 1]));
    }
    out.unsigned(actors.size());
    actors.forEach(out::text);
    for (int i = 0; i < size; i++) {
      out.unsigned(actorOf[i]);
    }
    return out;
  }

  static Stamps read(ByteSource in, int size) {
    long[] times = new long[size];
    for (int i = 0; i < size; i++) {
      times[i] = in.signed() + (i == 0 ? 0 : times[i - 1]);
    }
    String[] actors = new String[in.upTo(size)];
    Arrays.setAll(actors, i -> in.text());
    int[] actorOf = new int[size];
    for (int i = 0; i < size; i++) {
      actorOf[i] = in.upTo(actors.length - 1);
    }
    return new Stamps(times, actorOf, Arrays.asList(actors), size);
  }
}

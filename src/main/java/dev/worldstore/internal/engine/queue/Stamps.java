package dev.worldstore.internal.engine.queue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The time and actor of each change in a batch. An actor's name is held once. */
final class Stamps {
  private static final int ACTOR_BYTES = 96;

  private final List<String> actors = new ArrayList<>();
  private final Map<String, Integer> numbers = new HashMap<>();
  private long[] times = new long[16];
  private int[] actorOf = new int[16];
  private int lastActor = -1;

  /** Returns what an actor weighs in a batch that it is new to. */
  static int weight(String actor) {
    return ACTOR_BYTES + 2 * actor.length();
  }

  /** Stamps the next change, and returns the bytes that its actor added. */
  int set(int change, long time, String actor) {
    if (change == times.length) {
      actorOf = Arrays.copyOf(actorOf, change * 2);
      times = Arrays.copyOf(times, change * 2);
    }
    int known = actors.size();
    if (lastActor < 0 || !actors.get(lastActor).equals(actor)) {
      lastActor = numberOf(actor);
    }
    times[change] = time;
    actorOf[change] = lastActor;
    return actors.size() == known ? 0 : weight(actor);
  }

  private int numberOf(String actor) {
    Integer number = numbers.get(actor);
    if (number == null) {
      number = actors.size();
      actors.add(actor);
      numbers.put(actor, number);
    }
    return number;
  }

  long time(int change) {
    return times[change];
  }

  String actor(int change) {
    return actors.get(actorOf[change]);
  }
}

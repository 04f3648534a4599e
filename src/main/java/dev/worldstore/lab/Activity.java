package dev.worldstore.lab;

import dev.worldstore.BlockPos;
import dev.worldstore.History;
import dev.worldstore.World;
import dev.worldstore.lab.map.Colours;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Groups the edits in a box into visits, and notes whose blocks each visit destroyed. */
final class Activity {
  private static final int MAX_EDITS = 25_000;
  private static final int MAX_READ = 100_000;
  private static final int MAX_VISITS = 300;

  /** How many of an actor's visits may be under way at once, as with a bot in many places. */
  private static final int MAX_OPEN_VISITS = 16;

  /**
   * The visits, newest first.
   *
   * @param next the revision from which to go on, if there is more
   * @param complete whether the world still has all of its history
   */
  record Answer(List<Visit.Summary> visits, @Nullable Long next, boolean complete) {}

  /** What a whole visit did to one position. */
  private record Effect(Visit visit, @Nullable String before, @Nullable String after) {}

  private final List<Visit> visits = new ArrayList<>();
  private final Map<String, List<Visit>> byActor = new HashMap<>();
  private final Map<BlockPos, Effect> effects = new HashMap<>();

  /**
   * Effects that destroyed a block which had been put back, so that its builder is further back.
   */
  private final Map<BlockPos, List<Effect>> onRestored = new HashMap<>();

  private final Map<String, Boolean> solid = new HashMap<>();

  private int unexplainedRemovals;

  private Activity() {}

  static Answer of(World world, Request request) {
    History.Filter filter =
        History.Filter.all().in(request.box()).revisions(0, request.revision(Long.MAX_VALUE));
    Iterator<History.Edit> edits =
        world.history().edits(filter, History.Order.NEWEST_FIRST).iterator();
    Activity activity = new Activity();
    Long older = null;
    long last = -1;
    for (int read = 0; read < MAX_READ && edits.hasNext(); read++) {

      History.Edit edit = edits.next();
      if (older == null && edit.revision() != last && activity.isFull(read)) {
        older = edit.revision();
      }
      last = edit.revision();
      // Edits older than this page are still read, to find who placed the removed blocks.
      if (older != null && activity.unexplainedRemovals == 0) {
        break;
      }
      activity.add(edit, older == null);
    }
    boolean cutShort = older == null && edits.hasNext();
    return new Answer(
        activity.summaries(),
        cutShort ? Long.valueOf(last - 1) : older,
        world.history().covers(filter));
  }

  private boolean isFull(int read) {
    return read >= MAX_EDITS || visits.size() >= MAX_VISITS;
  }

  /** Edits come newest first, so the one that placed a block follows the one that destroyed it. */
  private void add(History.Edit edit, boolean listed) {
    Visit visit = listed ? visitOf(edit) : null;
    Effect later = effects.remove(edit.position());
    if (visit != null) {
      visit.add(edit, isSolid(edit.oldBlock()), isSolid(edit.newBlock()));
    }
    if (ActorNames.restores(edit.actor())) {
      if (later != null && destroys(later)) {
        onRestored.computeIfAbsent(edit.position(), at -> new ArrayList<>()).add(later);
      }
      return;
    }
    explainRestored(edit);
    unexplainedRemovals -= later != null && removes(later) ? 1 : 0;
    String after = edit.newBlock();
    if (later != null && later.visit.equals(visit)) {
      after = later.after;
    } else if (later != null && destroys(later)) {
      later.visit.destroyedBlockOf(edit.actor());
    }
    if (visit != null) {
      Effect effect = new Effect(visit, edit.oldBlock(), after);
      effects.put(edit.position(), effect);
      unexplainedRemovals += removes(effect) ? 1 : 0;
    }
  }

  private void explainRestored(History.Edit edit) {
    for (Iterator<Effect> waiting = onRestored.getOrDefault(edit.position(), List.of()).iterator();
        waiting.hasNext(); ) {
      Effect effect = waiting.next();
      if (Objects.equals(effect.before, edit.newBlock())) {
        effect.visit.destroyedBlockOf(edit.actor());
        unexplainedRemovals -= removes(effect) ? 1 : 0;
        waiting.remove();
      }
    }
  }

  private boolean removes(Effect effect) {
    return isSolid(effect.before) && !isSolid(effect.after);
  }

  /** A door that is opened and shut again is not destroyed. */
  private boolean destroys(Effect effect) {
    return isSolid(effect.before) && !Objects.equals(effect.before, effect.after);
  }

  private Visit visitOf(History.Edit edit) {
    List<Visit> own = byActor.computeIfAbsent(edit.actor(), actor -> new ArrayList<>());
    for (int i = own.size() - 1; i >= Math.max(0, own.size() - MAX_OPEN_VISITS); i--) {
      if (own.get(i).takes(edit)) {
        return own.get(i);
      }
    }
    Visit visit = new Visit(edit);
    own.add(visit);
    visits.add(visit);
    return visit;
  }

  private boolean isSolid(@Nullable String block) {
    return block != null && solid.computeIfAbsent(block, name -> !Colours.isAir(name));
  }

  /** One change may touch any number of places, of which the smallest are then left out. */
  private List<Visit.Summary> summaries() {
    Stream.concat(effects.values().stream(), onRestored.values().stream().flatMap(List::stream))
        .filter(this::destroys)
        .forEach(left -> left.visit.destroyedOlderBlock());
    return visits.stream()
        .map(Visit::summary)
        .sorted(Comparator.comparingLong(visit -> -(visit.placed() + visit.removed())))
        .limit(2 * MAX_VISITS)
        .sorted(Comparator.comparingLong(visit -> -visit.extent().lastRevision()))
        .toList();
  }
}

package dev.worldstore.minestom;

import dev.worldstore.Area;
import dev.worldstore.History;
import dev.worldstore.RecordKey;
import dev.worldstore.SavePoints;
import dev.worldstore.World;
import dev.worldstore.importer.NbtRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.minestom.server.event.Event;
import net.minestom.server.event.EventNode;

/**
 * Makes the game follow the records that a rollback, or a return to a save point, writes. Saving is
 * paused meanwhile, as it would write the game's older copies over them. Its methods block.
 */
final class Rollbacks {
  private static final Pattern ATTACHED_ID = Pattern.compile("@(-?\\d+):(-?\\d+),-?\\d+,(-?\\d+)");

  private final World world;
  private final Dimensions dimensions;
  private final Players players;
  private final TickSaver saver;
  private final HeldActions actions = new HeldActions();

  Rollbacks(World world, Dimensions dimensions, Players players, TickSaver saver) {
    this.world = world;
    this.dimensions = dimensions;
    this.players = players;
    this.saver = saver;
  }

  void listen(EventNode<Event> events) {
    actions.listen(events);
  }

  /** Rolls back records that are exactly what the game holds. */
  synchronized History.Rollback run(
      History.Filter filter, String actor, History.RollbackOption... options) {
    if (!List.of(options).contains(History.RollbackOption.ITEMS)) {
      saver.afterUnsaved(() -> true);
      return world.history().rollback(filter, actor, options);
    }
    return whileItemsRest(
        () -> {
          History.Rollback result = world.history().rollback(filter, actor, options);
          follow(result.records());
          return result;
        });
  }

  synchronized SavePoints.Returned returnTo(String name) {
    return whileItemsRest(
        () -> {
          SavePoints.Returned returned = world.savePoints().returnTo(name);
          List<Runnable> steps = new ArrayList<>(List.of(saver.entities::outdateReads));
          // Before the players' actions go on, or they could dig up what they have got back.
          steps.addAll(show(returned.chunks().stream().map(Column.Key::of)));
          for (RecordKey key : returned.records()) {
            steps.add(stepOfReturn(key.type(), key.id()));
          }
          players.markUnsaved();
          saver.versions.markUnsaved();
          saver.betweenTicks(() -> steps.forEach(Runnable::run));
          return returned;
        });
  }

  /** Reads a record that a return has written, and returns what shows it. */
  private Runnable stepOfReturn(String type, String id) {
    if (type.equals(PlayerState.TYPE.name())) {
      var player = world.get(PlayerState.TYPE, id).orElse(null);
      return () -> players.ifConnected(id, state -> state.returnTo(player));
    } else if (type.equals(NbtRecord.ENTITY.name())) {
      NbtRecord entity = world.get(NbtRecord.ENTITY, id).orElse(null);
      return () -> saver.entities.replace(id, entity);
    } else if (type.equals(SavedTags.TYPE.name())) {
      CompoundBinaryTag tags = SavedTags.of(world.get(SavedTags.TYPE, id).orElse(null));
      return () -> saver.tags.replace(id, tags);
    } else if (type.equals(TimeAndWeather.TYPE.name())) {
      var time = world.get(TimeAndWeather.TYPE, id);
      return () -> time.ifPresent(then -> saver.times.forEach(each -> each.replace(id, then)));
    }
    return () -> {};
  }

  /** Commits everything, then runs work while no tick is saved and no player can move an item. */
  private <T> T whileItemsRest(Supplier<T> work) {
    List<Runnable> undo = new ArrayList<>();
    try {
      saver.afterUnsaved(
          () -> {
            undo.addAll(List.of(saver.pause(), actions.hold(), saver.entities.holdItems()));
            return true;
          });
      return work.get();
    } finally {
      undo.forEach(Runnable::run);
    }
  }

  /** Reads the records, and shows them between two ticks. Doing so twice is harmless. */
  synchronized void follow(Set<RecordKey> keys) {
    Runnable resume = saver.pause();
    try {
      List<Runnable> steps = new ArrayList<>(show(keys.stream().flatMap(Rollbacks::columnOf)));
      for (RecordKey key : keys) {
        if (key.type().equals(PlayerState.TYPE.name())) {
          world
              .get(PlayerState.TYPE, key.id())
              .ifPresent(
                  player ->
                      steps.add(
                          () -> players.ifConnected(key.id(), state -> state.follow(player))));
        } else if (key.type().equals(NbtRecord.ENTITY.name())) {
          world
              .get(NbtRecord.ENTITY, key.id())
              .ifPresent(entity -> steps.add(() -> saver.entities.follow(key.id(), entity)));
        }
      }
      saver.betweenTicks(() -> steps.forEach(Runnable::run));
    } finally {
      resume.run();
    }
  }

  private static Stream<Column.Key> columnOf(RecordKey key) {
    Matcher block = ATTACHED_ID.matcher(key.id());
    return key.type().equals(BlockEntities.TYPE.name()) && block.matches()
        ? Stream.of(
            new Column.Key(
                Integer.parseInt(block.group(1)),
                Integer.parseInt(block.group(2)) >> 4,
                Integer.parseInt(block.group(3)) >> 4))
        : Stream.empty();
  }

  /** Reads those of the columns that are loaded, and returns what shows them. */
  private List<Runnable> show(Stream<Column.Key> columns) {
    List<Runnable> steps = new ArrayList<>();
    for (Column.Key key : columns.distinct().toList()) {
      Dimension dimension = dimensions.get(key.dimension());
      Column column = dimension == null ? null : dimension.outdate(key);
      if (column != null) {
        Area area = column.dimension.read(key);
        steps.add(() -> ColumnRefresh.show(column, area));
      }
    }
    return steps;
  }
}

package dev.worldstore.roleplay;

import dev.worldstore.Change;
import dev.worldstore.Position;
import dev.worldstore.RecordKey;
import dev.worldstore.RecordType;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.util.Locale;

/** A small role-playing server that keeps everything in one world. */
final class Shard implements AutoCloseable {
  record Account(String name, String passwordHash) {}

  record Mobile(String name, String account, Position at) {}

  /** An item lies on the ground at a position, or inside a mobile or another item. */
  record Item(String kind, Position at, RecordKey inside) {}

  record Post(String board, String text, String replyTo) {}

  record Ticket(String account, String text, boolean open) {}

  static final RecordType<Account> ACCOUNTS =
      RecordType.json("account", 1, Account.class)
          .withUniqueIndex("name", account -> account.name().toLowerCase(Locale.ROOT));
  static final RecordType<Mobile> MOBILES =
      RecordType.json("mobile", 1, Mobile.class)
          .withPosition(Mobile::at)
          .withIndex("account", Mobile::account);
  static final RecordType<Item> ITEMS =
      RecordType.json("item", 1, Item.class)
          .withPosition(Item::at)
          .withParent(Item::inside)
          .withIndex("kind", Item::kind);
  static final RecordType<Post> POSTS =
      RecordType.json("post", 1, Post.class)
          .withIndex("board", Post::board)
          .withParent(
              post -> post.replyTo() == null ? null : new RecordKey("post", post.replyTo()));
  static final RecordType<Ticket> TICKETS =
      RecordType.json("ticket", 1, Ticket.class)
          .withIndex("queue", ticket -> ticket.open() ? "open" : null);

  final World world;

  Shard(Path saves) {
    world =
        Worlds.open(
            saves,
            WorldOptions.defaults()
                .withRecordTypes(ACCOUNTS, MOBILES, ITEMS, POSTS, TICKETS)
                .withCleanup(Shard::removeCorpses));
  }

  private static void removeCorpses(World world) {
    for (String id : world.repository(ITEMS).find("kind", "corpse").keySet()) {
      Change change = world.change("cleanup");
      change.deleteTree(ITEMS.key(id));
      change.commit();
    }
  }

  <T> String add(RecordType<T> type, T value) {
    String id = Long.toString(world.newId());
    world.change("shard").put(type, id, value).commit();
    return id;
  }

  RecordKey drop(String kind, Position at) {
    return ITEMS.key(add(ITEMS, new Item(kind, at, null)));
  }

  RecordKey give(String kind, RecordKey container) {
    return ITEMS.key(add(ITEMS, new Item(kind, null, container)));
  }

  /** Returns the change that moves an item into a container, not yet committed. */
  Change move(RecordKey item, RecordKey container) {
    Change change = world.change("shard");
    return change.put(
        ITEMS,
        item.id(),
        new Item(change.get(ITEMS, item.id()).orElseThrow().kind(), null, container));
  }

  /** A mobile becomes a corpse that holds all it carried, in one change. */
  RecordKey kill(String mobile) {
    Change change = world.change("shard");
    RecordKey corpse = ITEMS.key(Long.toString(world.newId()));
    for (RecordKey carried : change.children(MOBILES.key(mobile))) {
      change.put(
          ITEMS,
          carried.id(),
          new Item(change.get(ITEMS, carried.id()).orElseThrow().kind(), null, corpse));
    }
    change.put(
        ITEMS,
        corpse.id(),
        new Item("corpse", change.get(MOBILES, mobile).orElseThrow().at(), null));
    change.delete(MOBILES, mobile).commit();
    return corpse;
  }

  @Override
  public void close() {
    try (world) {
      Worlds.assertConsistent(world);
    }
  }
}

package dev.worldstore.records;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** The values that release 1.0.0 saved as release-1.0.0.jsonl, a line each. Do not alter them. */
@SuppressWarnings("UnusedVariable")
final class OldClasses {
  private OldClasses() {}

  static List<Object> values() {
    Chest chest = new Chest();
    chest.contents.add("diamond");
    Boss boss = new Boss();
    boss.maxHealth = 300;
    boss.setHealth(300);
    boss.setPosition(7);
    boss.isAngry = true;
    Sign sign = new Sign();
    sign.setFacing("NORTH");
    Cached cached = new Cached();
    cached.setOwnerId(new UUID(1, 2).toString());
    return List.of(
        chest,
        boss,
        sign,
        cached,
        new Stats(
            3,
            Map.of(new Name("al"), new BigDecimal("1.50")),
            Optional.empty(),
            Set.of(Instant.ofEpochSecond(1, 2)),
            ZonedDateTime.of(2020, 1, 1, 0, 30, 0, 0, ZoneOffset.ofHours(9)),
            new BitSet(),
            Double.NaN));
  }

  /** Getters without fields of their names, over a list that would be filled twice. */
  static final class Chest {
    private final List<String> contents = new ArrayList<>();

    public List<String> getItems() {
      return contents;
    }

    public boolean isEmpty() {
      return contents.isEmpty();
    }
  }

  /** A setter that clamps, and accessors whose names are not those of their fields. */
  static final class Boss {
    private int health = 20;
    private int maxHealth = 20;
    private int xPos;
    private boolean isAngry;
    private transient int reads;

    public void setHealth(int health) {
      this.health = Math.min(health, maxHealth);
    }

    public int getPosition() {
      return xPos;
    }

    public void setPosition(int position) {
      xPos += position;
      reads = 0;
    }

    public int getXPos() {
      return xPos;
    }

    public boolean isAngry() {
      return isAngry;
    }
  }

  /** Accessors of another type than their field. */
  static final class Sign {
    private int facing;

    public String getFacing() {
      return facing == 1 ? "NORTH" : "SOUTH";
    }

    public void setFacing(String name) {
      facing = name.equals("NORTH") ? 1 : 0;
    }
  }

  /** Accessors that are all there is of a transient field. */
  static final class Cached {
    transient UUID owner;

    public String getOwnerId() {
      return String.valueOf(owner);
    }

    public void setOwnerId(String id) {
      owner = UUID.fromString(id);
    }
  }

  public record Name(String text) {
    @Override
    public String toString() {
      return text;
    }
  }

  record Stats(
      int kills,
      Map<Name, BigDecimal> debts,
      Optional<String> title,
      Set<Instant> visits,
      ZonedDateTime born,
      BitSet seen,
      double ratio) {
    public int getScore() {
      return 10 * kills;
    }
  }
}

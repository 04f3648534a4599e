package dev.worldstore;

import java.util.List;
import java.util.Map;

/**
 * What a valid {@link Player} is. A plain value.
 *
 * <p>Each {@code with} method returns new rules, or throws {@link WorldStoreException.Invalid} for
 * a maximum below 0 or a hotbar with no slot.
 */
public final class PlayerRules {
  /** Vitals up to 20, nine hotbar slots, and any item. */
  public static final PlayerRules DEFAULT = new PlayerRules(20, 20, 20, 9, Map.of());

  private final double maxHealth;
  private final double maxHunger;
  private final double maxOxygen;
  private final int hotbarSlots;
  private final Map<String, Integer> stackLimits;

  private PlayerRules(
      double maxHealth,
      double maxHunger,
      double maxOxygen,
      int hotbarSlots,
      Map<String, Integer> stackLimits) {
    if (!(maxHealth >= 0 && maxHunger >= 0 && maxOxygen >= 0 && hotbarSlots >= 1)) {
      throw new WorldStoreException.Invalid(
          "A player's rules need vitals of 0 or more and at least 1 hotbar slot, not "
              + List.of(maxHealth, maxHunger, maxOxygen)
              + " and "
              + hotbarSlots);
    }
    this.maxHealth = maxHealth;
    this.maxHunger = maxHunger;
    this.maxOxygen = maxOxygen;
    this.hotbarSlots = hotbarSlots;
    this.stackLimits = Map.copyOf(stackLimits);
  }

  /** Returns the highest health. */
  public double maxHealth() {
    return maxHealth;
  }

  /** Returns the highest hunger. */
  public double maxHunger() {
    return maxHunger;
  }

  /** Returns the highest oxygen. */
  public double maxOxygen() {
    return maxOxygen;
  }

  /** Returns the number of hotbar slots. */
  public int hotbarSlots() {
    return hotbarSlots;
  }

  /** Returns the item catalog: each known item's largest count; empty allows any item. */
  public Map<String, Integer> stackLimits() {
    return stackLimits;
  }

  /** Sets the highest health; the lowest is 0. */
  public PlayerRules withMaxHealth(double maxHealth) {
    return new PlayerRules(maxHealth, maxHunger, maxOxygen, hotbarSlots, stackLimits);
  }

  /** Sets the highest hunger; the lowest is 0. */
  public PlayerRules withMaxHunger(double maxHunger) {
    return new PlayerRules(maxHealth, maxHunger, maxOxygen, hotbarSlots, stackLimits);
  }

  /** Sets the highest oxygen; the lowest is 0. */
  public PlayerRules withMaxOxygen(double maxOxygen) {
    return new PlayerRules(maxHealth, maxHunger, maxOxygen, hotbarSlots, stackLimits);
  }

  /** Sets the number of hotbar slots. */
  public PlayerRules withHotbarSlots(int hotbarSlots) {
    return new PlayerRules(maxHealth, maxHunger, maxOxygen, hotbarSlots, stackLimits);
  }

  /** Sets the item catalog. */
  public PlayerRules withStackLimits(Map<String, Integer> stackLimits) {
    return new PlayerRules(maxHealth, maxHunger, maxOxygen, hotbarSlots, stackLimits);
  }
}

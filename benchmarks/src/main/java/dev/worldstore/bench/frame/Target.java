package dev.worldstore.bench.frame;

/** A bound on a figure. The unit follows the number directly: "×", " ms". */
public record Target(boolean isMinimum, double bound, String unit) {
  public static Target atLeast(double bound, String unit) {
    return new Target(true, bound, unit);
  }

  public static Target atMost(double bound, String unit) {
    return new Target(false, bound, unit);
  }

  boolean isMetBy(double value) {
    return isMinimum ? value >= bound : value <= bound;
  }

  String describe() {
    return (isMinimum ? "≥ " : "≤ ") + Figures.format(bound) + unit;
  }
}

package dev.worldstore.bench.frame;

import java.math.BigDecimal;
import java.math.MathContext;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What one or more trials reported, by name. */
public final class Figures {
  private final Map<String, List<Double>> samples = new LinkedHashMap<>();

  /** Returns the median of the figures with a name. */
  public double get(String name) {
    List<Double> sorted = sorted(name);
    return (sorted.get(sorted.size() / 2) + sorted.get((sorted.size() - 1) / 2)) / 2;
  }

  public double lowest(String name) {
    return sorted(name).get(0);
  }

  public double highest(String name) {
    return Collections.max(sorted(name));
  }

  private List<Double> sorted(String name) {
    if (!samples.containsKey(name)) {
      throw new IllegalArgumentException("No figure '" + name + "' in " + samples.keySet());
    }
    return samples.get(name).stream().sorted().toList();
  }

  /** Adds the figures of a repeated trial. */
  public void addAll(Figures more) {
    more.samples.forEach((name, values) -> values.forEach(value -> add(name, value)));
  }

  /** Returns a number as the report shows it: three digits, with commas between thousands. */
  public static String format(double value) {
    return new DecimalFormat("#,##0.######", DecimalFormatSymbols.getInstance(Locale.ROOT))
        .format(BigDecimal.valueOf(value).round(new MathContext(3)));
  }

  void add(String name, double value) {
    samples.computeIfAbsent(name, unused -> new ArrayList<>()).add(value);
  }

  List<String> lines() {
    List<String> lines = new ArrayList<>();
    samples.forEach((name, values) -> values.forEach(value -> lines.add(value + " " + name)));
    return lines;
  }

  static Figures parse(List<String> lines) {
    Figures figures = new Figures();
    for (String line : lines) {
      String[] parts = line.split(" ", 2);
      figures.add(parts[1], Double.parseDouble(parts[0]));
    }
    return figures;
  }

  @Override
  public String toString() {
    return String.join(
        ", ", samples.keySet().stream().map(name -> name + " " + format(get(name))).toList());
  }
}

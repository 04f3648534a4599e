package dev.worldstore.bench.frame;

import java.util.List;

/** Draws tables as bars: a band for each table, and in it a panel for each column. */
final class Chart {
  private static final int WIDTH = 920;
  private static final int MARGIN = 16;
  private static final int LABEL_WIDTH = 200;
  private static final int VALUE_WIDTH = 58;
  private static final int LINE_HEIGHT = 20;

  private final StringBuilder body = new StringBuilder();
  private int y = MARGIN;

  private Chart() {}

  static String svg(List<Table> tables) {
    Chart chart = new Chart();
    tables.forEach(chart::band);
    return """
        <svg xmlns="http://www.w3.org/2000/svg" width="%1$s" height="%2$s" viewBox="0 0 %1$s %2$s" \
        font-family="Helvetica, Arial, sans-serif" font-size="12" fill="#1f2328">
        <rect width="100%%" height="100%%" fill="#ffffff"/>
        %3$s</svg>
        """
        .formatted(WIDTH, chart.y, chart.body);
  }

  private void band(Table table) {
    y += LINE_HEIGHT - 4;
    text(MARGIN, y, "font-size=\"15\" font-weight=\"bold\"", table.title());
    y += LINE_HEIGHT + 2;
    int panelWidth = (WIDTH - 2 * MARGIN - LABEL_WIDTH) / table.columns().size();
    for (int column = 0; column < table.columns().size(); column++) {
      panel(table, column, MARGIN + LABEL_WIDTH + column * panelWidth, panelWidth - VALUE_WIDTH);
    }
    for (int i = 0; i < table.lines().size(); i++) {
      text(MARGIN, y + (i + 1) * LINE_HEIGHT, weight(i), table.lines().get(i).label());
    }
    y += (table.lines().size() + 1) * LINE_HEIGHT;
  }

  /** Each panel has a linear scale of its own, from zero to its longest bar. */
  private void panel(Table table, int column, int x, int width) {
    text(x, y, "font-style=\"italic\"", table.columns().get(column));
    List<Double> values = table.lines().stream().map(line -> line.values().get(column)).toList();
    double longest = values.stream().reduce(Double.MIN_NORMAL, Math::max);
    for (int i = 0; i < values.size(); i++) {
      int length = (int) Math.max(1, Math.round(values.get(i) / longest * width));
      int baseline = y + (i + 1) * LINE_HEIGHT;
      body.append(
          "<rect x=\"%s\" y=\"%s\" width=\"%s\" height=\"14\" fill=\"%s\"/>\n"
              .formatted(x, baseline - 11, length, i == 0 ? "#1a7f37" : "#afb8c1"));
      text(x + length + 4, baseline, weight(i), Figures.format(values.get(i)));
    }
  }

  private static String weight(int line) {
    return line == 0 ? "font-weight=\"bold\"" : "font-weight=\"normal\"";
  }

  private void text(int x, int baseline, String style, String text) {
    String escaped = text.replace("&", "&amp;").replace("<", "&lt;");
    body.append("<text x=\"%s\" y=\"%s\" %s>%s</text>\n".formatted(x, baseline, style, escaped));
  }
}

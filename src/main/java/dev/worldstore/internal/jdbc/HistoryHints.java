package dev.worldstore.internal.jdbc;

import dev.worldstore.internal.storage.BlockHistory;
import dev.worldstore.internal.storage.TimeText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Bounds that every row of a view of history must meet to matter to a query. The database still
 * applies the whole condition, so a bound that is missed costs only time. One that is found must be
 * exact, because the database then tests it on just one of the edits that are merged.
 *
 * <p>It finds some only if the view is named once, as {@code FROM view [alias] WHERE}, and only in
 * comparisons of a column with a whole number or a text that are joined to the rest by AND.
 */
public final class HistoryHints implements BlockHistory.Needs {
  private static final String VIEW = "block_history";
  private static final String WORD = "[\\w\\x{80}-\\x{10ffff}]++";
  private static final Pattern TOKEN = Pattern.compile(WORD + "|[<>=]=?|\\S");
  private static final String TEXT = "quoted_text_";
  private static final String VALUE = "(-? ?\\d{1,18}|" + TEXT + "\\d+)";
  private static final Pattern BOUND =
      Pattern.compile(
          "(dimension|x|y|z|revision|time) (?:(==?|[<>]=?) %s|between %s and %s)"
              .formatted(VALUE, VALUE, VALUE));
  private static final Pattern QUOTED =
      Pattern.compile(
          "(?s)--[^\\n]*+|/\\*.*?\\*/|\"[^\"]*+\"|`[^`]*+`|\\[[^]]*+]|'((?:[^']++|'')*+)'");
  private static final Pattern EQUAL = Pattern.compile("(\\w+) ==? (" + TEXT + "\\d+)");
  private static final Pattern ACTORS =
      Pattern.compile("actor (?:==?|in \\() (%1$s\\d+(?: , %1$s\\d+)*+)(?: \\))?".formatted(TEXT));
  private static final Set<String> CLAUSE_ENDS =
      Set.of("group", "having", "order", "limit", "union", "intersect", "except", ";");

  /** Words and signs that would take a real parser. */
  private static final Set<String> UNSURE = Set.of("or", "case", "$", "@", ":", "#");

  private final Map<String, Long> mins = new HashMap<>();
  private final Map<String, Long> maxes = new HashMap<>();

  private final List<String> bounded = new ArrayList<>();
  private final List<String> quoted = new ArrayList<>();
  private final Map<String, String> texts = new HashMap<>();

  private Set<String> actors = Set.of();

  private HistoryHints() {}

  /** Returns false if the query is sure not to use the view. */
  public static boolean namesView(String sql) {
    return sql.toLowerCase(Locale.ROOT).contains(VIEW);
  }

  public static HistoryHints of(String sql) {
    return of(VIEW, sql);
  }

  static HistoryHints of(String view, String sql) {
    HistoryHints hints = new HistoryHints();
    String lower = sql.toLowerCase(Locale.ROOT);
    List<String> tokens = new ArrayList<>();
    TOKEN
        .matcher(QueryText.outline(hints.numberTexts(sql).toLowerCase(Locale.ROOT)))
        .results()
        .forEach(found -> tokens.add(found.group()));
    tokens.addAll(List.of(";", ";", ";"));
    long mentions = Pattern.compile(view).matcher(lower).results().count();
    int at = 0;
    for (int i = 0; i < tokens.size(); i++) {
      if (tokens.get(i).equals(view) && tokens.get(i + 1).equals(".")) {
        mentions--;
      } else if (tokens.get(i).equals(view)) {
        at = i;
      }
    }
    if (mentions != 1 || at == 0 || !tokens.get(at - 1).equals("from")) {
      return hints;
    }
    String name = view;
    at += tokens.get(at + 1).equals("as") ? 2 : 1;
    if (!tokens.get(at).equals("where") && tokens.get(at).matches(WORD)) {
      name = tokens.get(at++);
    }
    if (tokens.get(at).equals("where")) {
      for (String term : terms(tokens.subList(at + 1, tokens.size()))) {
        hints.add(name, term);
      }
    }
    return hints;
  }

  /**
   * Replaces each text with a word that names it. A backslash may escape a quote, so it stops that.
   */
  private String numberTexts(String sql) {
    if (sql.indexOf('\\') >= 0 || sql.toLowerCase(Locale.ROOT).contains(TEXT)) {
      return sql.replaceAll("(?i)" + TEXT, "?");
    }
    return QUOTED
        .matcher(sql)
        .replaceAll(
            found -> {
              if (found.group(1) == null) {
                return "$0";
              }
              quoted.add(found.group(1).replace("''", "'"));
              return " " + TEXT + (quoted.size() - 1) + " ";
            });
  }

  /** Returns the parts of a condition that must all hold, or none if that is unsure. */
  private static List<String> terms(List<String> tokens) {
    List<String> terms = new ArrayList<>();
    int start = 0;
    int depth = 0;
    int openBetweens = 0;
    for (int i = 0; i < tokens.size(); i++) {
      String token = tokens.get(i);
      depth += token.equals("(") ? 1 : token.equals(")") ? -1 : 0;
      if (UNSURE.contains(token) && (depth == 0 || !token.matches(WORD))) {
        return List.of();
      }
      boolean ends = depth < 0 || (depth == 0 && CLAUSE_ENDS.contains(token));
      if (ends || (depth == 0 && token.equals("and") && openBetweens == 0)) {
        terms.add(String.join(" ", tokens.subList(start, i)));
        start = i + 1;
      } else if (depth == 0) {
        openBetweens += token.equals("between") ? 1 : token.equals("and") ? -1 : 0;
      }
      if (ends) {
        break;
      }
    }
    return terms;
  }

  private void add(String table, String term) {
    String own = term.startsWith(table + " . ") ? term.substring(table.length() + 3) : term;
    Matcher equal = EQUAL.matcher(own);
    if (equal.matches()) {
      texts.put(equal.group(1), text(equal.group(2)));
    }
    Matcher listed = ACTORS.matcher(own);
    if (listed.matches()) {
      actors = Stream.of(listed.group(1).split(" , ")).map(this::text).collect(Collectors.toSet());
    }
    Matcher bound = BOUND.matcher(own);
    if (bound.matches()) {
      addBound(bound);
    }
  }

  private String text(String word) {
    return quoted.get(Integer.parseInt(word.substring(TEXT.length())));
  }

  private void addBound(Matcher bound) {
    String column = bound.group(1);
    String operator = bound.group(2) == null ? "=" : bound.group(2);
    String low = bound.group(bound.group(2) == null ? 4 : 3);
    String high = bound.group(2) == null ? bound.group(5) : low;
    boolean isTime = column.equals("time");
    if (low.startsWith(TEXT) != isTime || high.startsWith(TEXT) != isTime) {
      return;
    }
    if (!operator.startsWith("<")) {
      mins.merge(column, least(low, operator.equals(">")), Math::max);
    }
    if (!operator.startsWith(">")) {
      maxes.merge(column, least(high, !operator.equals("<")) - 1, Math::min);
    }
    bounded.add(column);
  }

  /** Returns the least number or time that reaches a value of the query, or that lies above it. */
  private long least(String value, boolean above) {
    int margin = above ? 1 : 0;
    if (!value.startsWith(TEXT)) {
      return Long.parseLong(value.replace(" ", "")) + margin;
    }
    String text = text(value);
    return TimeText.first(time -> time.compareTo(text) >= margin);
  }

  /** Returns the column of each comparison that has become a bound. */
  public List<String> boundedColumns() {
    return bounded;
  }

  /** Opens the history within these bounds, in the session's transaction. */
  public BlockHistory open(BlockHistory.Source source, Session session, Set<String> columns) {
    return source.open(new SqlTransaction(session, () -> {}), this, columns);
  }

  @Override
  public long min(String column) {
    return mins.getOrDefault(column, Long.MIN_VALUE);
  }

  @Override
  public long max(String column) {
    return maxes.getOrDefault(column, Long.MAX_VALUE);
  }

  @Override
  public Map<String, String> texts() {
    return texts;
  }

  @Override
  public Set<String> actors() {
    return actors;
  }
}

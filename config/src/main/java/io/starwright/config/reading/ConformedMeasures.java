package io.starwright.config.reading;

import static java.util.stream.Collectors.joining;

import io.starwright.config.syntax.Entry;
import io.starwright.config.syntax.Problems;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/**
 * Holds each measure's name to one meaning. A name that {@code measures} lists is conformed, and a
 * second definition is a mistake. For any other it is a warning, since many an aggregate has a
 * {@code total} and many a fact an {@code amount}.
 */
final class ConformedMeasures {

  /**
   * One place that says what a name means.
   *
   * @param type that of a fact's column; empty for any other definition
   */
  private record Definition(String name, int line, String written, Formula formula, String type) {
    boolean isColumn() {
      return !type.isEmpty();
    }

    /** The average of a price is no rival to the price. */
    boolean summarizes(Definition column) {
      return !isColumn() && column.isColumn() && formula.tokens().contains(lower(name));
    }

    boolean agreesWith(Definition other) {
      return summarizes(other)
          || other.summarizes(this)
          || (formula.agreesWith(other.formula)
              && (!isColumn() || !other.isColumn() || type.equals(other.type)));
    }

    String described() {
      String columns =
          formula.computedColumns().stream()
              .filter(column -> !isColumn() || !column.equals(lower(name)))
              .map(column -> column + " = " + formula.computed().get(column))
              .collect(joining(", "));
      return (written + (columns.isEmpty() ? "" : " (where " + columns + ")"))
          .replaceAll("\\s+", " ");
    }
  }

  private final Entry root;
  private final Problems problems;
  private final Map<String, List<Definition>> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  private ConformedMeasures(Entry root, Problems problems) {
    this.root = root;
    this.problems = problems;
  }

  static void check(Entry root, Problems problems) {
    new ConformedMeasures(root, problems).check();
  }

  private void check() {
    Names.requireDistinct(root.get("measures").children(), problems);
    Map<String, Entry> listed = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (Entry measure : root.get("measures").children()) {
      listed.put(measure.name(), measure);
      addExpression(measure.name(), measure.get("sql"), Map.of());
    }
    for (Entry aggregate : root.get("aggregates").children()) {
      Entry fact = root.get("facts").get(aggregate.get("fact").text().orElse(""));
      aggregate
          .get("measures")
          .children()
          .forEach(measure -> addExpression(measure.name(), measure.get("sql"), computedIn(fact)));
    }
    root.get("facts").children().forEach(this::addColumns);
    listed.values().stream()
        .filter(measure -> !byName.containsKey(measure.name()))
        .forEach(measure ->
            problems.unknown(measure.line(), "measure", measure.name(), byName.keySet()));
    byName.forEach((name, definitions) -> {
      Entry measure = listed.get(name);
      if (measure == null) {
        compare(
            definitions.stream().filter(ConformedMeasures::isComputedNumber).toList(), this::doubt);
      } else if (!measure.get("conformed").isWritten() || measure.get("conformed").isTrue()) {
        compare(definitions, this::refuse);
      }
    });
  }

  /** A column that is read from a source has no formula to compare. */
  private static boolean isComputedNumber(Definition found) {
    return !found.isColumn()
        || (found.formula().computed().containsKey(lower(found.name()))
            && found.type().matches("integer|double|decimal.*"));
  }

  private void addExpression(String name, Entry expression, Map<String, String> computed) {
    expression
        .snippet()
        .ifPresent(sql ->
            add(new Definition(name, sql.line(), sql.sql(), Formula.of(sql.sql(), computed), "")));
  }

  /** A column is compared as its total, which is what an aggregate would call by its name. */
  private void addColumns(Entry fact) {
    Map<String, String> computed = computedIn(fact);
    for (Entry column : fact.get("columns").children()) {
      String sql = computed.get(lower(column.name()));
      column
          .get("type")
          .text()
          .ifPresent(type ->
              add(
                  new Definition(
                      column.name(),
                      column.line(),
                      (sql == null ? "a source's column" : sql) + " as " + type,
                      Formula.of("sum(\"" + column.name() + "\")", computed),
                      lower(type).replace(" ", ""))));
    }
  }

  private void add(Definition definition) {
    byName.computeIfAbsent(definition.name(), name -> new ArrayList<>()).add(definition);
  }

  private static Map<String, String> computedIn(Entry fact) {
    Map<String, String> computed = new HashMap<>();
    for (Entry column : fact.get("columns").children()) {
      column.get("sql").snippet().ifPresent(sql -> computed.put(lower(column.name()), sql.sql()));
    }
    return computed;
  }

  private static void compare(
      List<Definition> definitions, BiConsumer<Definition, Definition> report) {
    for (int i = 1; i < definitions.size(); i++) {
      Definition later = definitions.get(i);
      definitions.subList(0, i).stream()
          .filter(earlier -> !earlier.agreesWith(later))
          .findFirst()
          .ifPresent(earlier -> report.accept(earlier, later));
    }
  }

  private void refuse(Definition earlier, Definition later) {
    problems.add(
        later.line(),
        "the conformed measure " + difference(earlier, later),
        "make them the same, or rename one");
  }

  private void doubt(Definition earlier, Definition later) {
    if (!earlier.formula().agreesWith(later.formula())) {
      problems.warn(
          later.line(),
          "the measure " + difference(earlier, later),
          "if they are one measure, make them the same and list it under 'measures'. If not, rename"
              + " one, or write measures: { "
              + later.name()
              + ": { conformed: false } }");
    }
  }

  private String difference(Definition earlier, Definition later) {
    return "'"
        + later.name()
        + "' has two definitions: "
        + later.described()
        + " here, and "
        + earlier.described()
        + " at "
        + problems.place(earlier.line());
  }

  private static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }
}

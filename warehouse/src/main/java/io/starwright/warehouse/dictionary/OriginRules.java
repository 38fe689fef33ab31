package io.starwright.warehouse.dictionary;

import static io.starwright.warehouse.sql.Sql.concat;
import static java.util.stream.Collectors.joining;

import io.starwright.config.model.Cleansing;
import io.starwright.config.model.Column;
import io.starwright.config.model.ColumnType;
import io.starwright.config.model.Glossary;
import io.starwright.config.model.Input;
import io.starwright.config.model.Lookup;
import io.starwright.config.model.Origin;
import io.starwright.config.model.Reference;
import io.starwright.config.model.SqlWords;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Puts the origins of one input's values into words. Names and SQL stand between backquotes.
 *
 * @param scope the column of the star that each name in an expression stands for
 */
record OriginRules(Input input, Map<String, ColumnRule.Stored> scope, Glossary glossary) {

  /** A scope, which can be added to, with a table's declared columns. */
  static Map<String, ColumnRule.Stored> scopeOf(String table, List<Column> columns) {
    Map<String, ColumnRule.Stored> scope = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    columns.forEach(
        column -> scope.put(column.name(), new ColumnRule.Stored(table, column.name())));
    return scope;
  }

  ColumnRule of(Column column) {
    boolean isShifted =
        column.origin() instanceof Origin.Source
            && column.type().equals(ColumnType.TIMESTAMP)
            && !input.timezone().normalized().equals(ZoneOffset.UTC);
    return of(column.origin())
        .then(isShifted ? "Converted from " + input.timezone() + " to UTC." : "");
  }

  /**
   * The rule of the column that holds a reference's key.
   *
   * @param version which one is meant, if the member can have several
   */
  ColumnRule keyOf(Reference reference, String version) {
    if (!(reference instanceof Reference.ToMember role)) {
      return over(List.of(((Reference.ToDay) reference).by()), "The key of its day.");
    }
    return over(
        role.by(),
        "The key in `"
            + role.table()
            + "` with this "
            + (role.by().get(0) instanceof Origin.Constant system
                ? "id in " + code(String.valueOf(system.text()))
                : namesOf(role.match()))
            + (role.dimension().isVersioned() ? ", in " + version : "")
            + ". If there is none, "
            + switch (role.missing()) {
              case INFER -> "a placeholder is made.";
              case UNKNOWN -> "-1 until it arrives.";
              case REJECT -> "the row waits in quarantine.";
            });
  }

  private ColumnRule of(Origin origin) {
    if (origin instanceof Origin.Source source) {
      String treatment = treatment(source);
      return new ColumnRule(treatment.isEmpty() ? "Copied." : treatment, operands(origin));
    }
    if (origin instanceof Origin.Joined joined) {
      return new ColumnRule("Joined with commas.", operands(origin))
          .then(treatment(joined.parts().get(0)));
    }
    if (origin instanceof Origin.Constant constant) {
      return ColumnRule.of(
          constant.text() == null ? "Empty." : "Always " + code(constant.text()) + ".");
    }
    if (origin instanceof Origin.AsOf) {
      return ColumnRule.of("The day of the load's as-of.");
    }
    if (origin instanceof Origin.Computed computed) {
      return new ColumnRule(
          "Computed as " + code(computed.expression().sql()) + ".", operands(origin));
    }
    if (origin instanceof Origin.LookedUp asked) {
      return new ColumnRule(
          (asked.lookup().isFuzzy() ? "Looked up by likeness in " : "Looked up in ")
              + code(asked.lookup().name())
              + " by "
              + listed(asked.by())
              + ".",
          operands(origin));
    }
    return new ColumnRule(
        "Taken from " + code(((Origin.Declared) origin).column().name()) + ".", operands(origin));
  }

  /** A rule that reads some origins, such as the parts of a key. */
  ColumnRule over(List<Origin> origins, String text) {
    ColumnRule rule =
        new ColumnRule(
            text, origins.stream().flatMap(origin -> operands(origin).stream()).toList());
    return origins.stream()
        .map(origin -> origin instanceof Origin.Source source ? treatment(source) : "")
        .distinct()
        .reduce(rule, ColumnRule::after, (one, other) -> one);
  }

  private List<ColumnRule.Operand> operands(Origin origin) {
    if (origin instanceof Origin.Source source) {
      return List.of(new ColumnRule.Read(input, source.names().get(0)));
    }
    if (origin instanceof Origin.Joined joined) {
      return joined.parts().stream().flatMap(part -> operands(part).stream()).toList();
    }
    if (origin instanceof Origin.Computed computed) {
      return stored(new SqlWords(computed.expression().sql()).columns());
    }
    if (origin instanceof Origin.LookedUp asked) {
      return concat(
          asked.column().equals(Lookup.SCORE)
              ? List.of()
              : List.of(
                  new ColumnRule.Read(new Input.From(asked.lookup().table()), asked.column())),
          stored(asked.by()));
    }
    return origin instanceof Origin.Declared declared
        ? stored(List.of(declared.column().name()))
        : List.of();
  }

  private List<ColumnRule.Operand> stored(List<String> names) {
    return names.stream()
        .<ColumnRule.Operand>flatMap(name -> Stream.ofNullable(scope.get(name)))
        .distinct()
        .toList();
  }

  /** What is done to a source's text on its way to a value; empty for nothing. */
  private String treatment(Origin.Source source) {
    List<String> steps = new ArrayList<>();
    Cleansing cleansing = source.cleansing();
    if (source.names().size() > 1) {
      steps.add("Also read from " + listed(source.names().subList(1, source.names().size())) + ".");
    }
    if (!cleansing.rules().isEmpty()) {
      steps.add(
          "Cleansed by "
              + listed(cleansing.rules().stream().map(Cleansing.Rule::name).toList())
              + ".");
    }
    if (cleansing.map() != null) {
      steps.add("Translated by the map " + code(cleansing.map().name()) + ".");
    }
    if (source.format() != null) {
      steps.add("Read as " + code(source.format().pattern()) + ".");
    }
    if (source.decimal() != null) {
      steps.add("Read with a decimal " + source.decimal().name().toLowerCase(Locale.ROOT) + ".");
    }
    if (cleansing.fallback() != null) {
      steps.add("Empty becomes " + code(cleansing.fallback()) + ".");
    }
    return String.join(" ", steps);
  }

  private String code(String value) {
    return "`" + glossary.asWritten(value) + "`";
  }

  /** As a sentence has them: {@code `a`, `b` and `c`}. */
  static String listed(List<String> names) {
    return names.stream()
        .collect(joining("`, `", "`", "`"))
        .replaceFirst("`, `([^`]*`)$", "` and `$1");
  }

  static String namesOf(List<Column> columns) {
    return listed(columns.stream().map(Column::name).toList());
  }
}

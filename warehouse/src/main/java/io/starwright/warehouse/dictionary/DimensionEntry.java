package io.starwright.warehouse.dictionary;

import static io.starwright.warehouse.sql.Sql.concat;
import static java.util.stream.Collectors.joining;

import io.starwright.config.model.Column;
import io.starwright.config.model.ColumnType;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.DimensionInput;
import io.starwright.config.model.Glossary;
import io.starwright.config.model.Origin;
import io.starwright.config.model.Outrigger;
import io.starwright.config.model.Scd;
import io.starwright.config.model.Screen;
import io.starwright.config.model.SourceSystem;
import io.starwright.warehouse.dictionary.StarColumn.Role;
import io.starwright.warehouse.dimension.Survivorship;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Describes a dimension's table. */
record DimensionEntry(Dimension dimension, Glossary glossary) {

  StarTable table() {
    String member = dimension.isMatched() ? "member" : OriginRules.namesOf(dimension.key());
    return new StarTable(
        dimension.table(),
        dimension.name(),
        StarTable.Kind.DIMENSION,
        glossary.description("dimensions", dimension.name()),
        "One row for each "
            + (dimension.isVersioned() ? "version of each " : "")
            + member
            + (dimension.isMatched() ? ", however many records it has in the sources." : "."),
        "",
        concat(
            List.of(key()),
            dimension.columns().stream().map(this::declared).toList(),
            dimension.columnsWith(Scd.WITH_PREVIOUS).stream().map(this::previous).toList(),
            dimension.outriggers().stream().map(this::key).toList(),
            BuiltIns.VERSION_COLUMNS.stream().map(this::timed).toList(),
            List.of(
                BuiltIns.housekeeping(
                    dimension.durableKeyColumn(),
                    ColumnType.INTEGER,
                    "The same in all versions of a member. Count this to count members."))),
        dimension.outriggers().stream().map(Outrigger::reference).map(StarTable.Join::of).toList());
  }

  private StarColumn key(Outrigger outrigger) {
    return StarColumn.pointing(
        outrigger.reference(),
        glossary.description("dimensions", dimension.name(), "references", outrigger.name()),
        List.of(
            rulesOf(dimension.mainInput())
                .keyOf(
                    outrigger.reference(),
                    outrigger.startsVersions()
                        ? "the version of the row's time"
                        : "the current version")));
  }

  private StarColumn key() {
    String matching =
        dimension.matchRules().stream()
            .map(rule -> "`" + rule.describe() + "`")
            .collect(joining(" or ", "Records are one member if they match by ", "."));
    return StarColumn.generated(
            dimension.keyColumn(),
            ColumnType.INTEGER,
            Role.SURROGATE_KEY,
            "Identifies the row, for facts to join on. " + BuiltIns.SPECIAL_KEYS)
        .madeBy(
            List.of(ColumnRule.GENERATED.then(dimension.matchRules().isEmpty() ? "" : matching)));
  }

  private OriginRules rulesOf(DimensionInput input) {
    return new OriginRules(
        input.input(), OriginRules.scopeOf(dimension.table(), dimension.columns()), glossary);
  }

  private StarColumn declared(Column column) {
    boolean isKey = dimension.key().contains(column);
    Optional<String> builtIn = dimension.hasSystems() ? ofSystems(column.name()) : Optional.empty();
    return new StarColumn(
        column.name(),
        column.type(),
        isKey ? Role.NATURAL_KEY : builtIn.isPresent() ? Role.HOUSEKEEPING : Role.ATTRIBUTE,
        isKey || builtIn.isPresent() ? null : column.scd(),
        builtIn.orElse(
            glossary.description("dimensions", dimension.name(), "columns", column.name())),
        rules(column, isKey));
  }

  private static Optional<String> ofSystems(String column) {
    return Optional.ofNullable(
        Map.of(
                SourceSystem.CODE_COLUMN, "The system of the record that names the member.",
                SourceSystem.ID_COLUMN, "That record's key in its system.",
                SourceSystem.MASK_COLUMN, "The sum of the ids of the systems that know the member.",
                SourceSystem.CODES_COLUMN, "The systems that know the member.")
            .get(column));
  }

  private List<ColumnRule> rules(Column column, boolean isKey) {
    List<ColumnRule> rules = new ArrayList<>();
    for (DimensionInput input : dimension.inputs()) {
      Column.find(input.columns(), column.name())
          .filter(own -> !(own.origin() instanceof Origin.Constant) && (input.isMain() || !isKey))
          .ifPresent(own -> rules.add(rulesOf(input).of(own)));
    }
    return rules.isEmpty()
        ? List.of(
            column.origin() instanceof Origin.Constant
                ? ColumnRule.GENERATED
                : ColumnRule.of("No source has it."))
        : rules.stream()
            .map(rule -> rule.then(isKey ? ignoring() : survival(column, rules.size())))
            .toList();
  }

  private String ignoring() {
    return dimension.ignored().stream()
        .sorted()
        .map(difference -> "Ignores " + Screen.word(difference).replace('_', ' ') + ".")
        .collect(joining(" "));
  }

  /** How one value is chosen among those of a member's records; empty if there is no choice. */
  private String survival(Column column, int suppliers) {
    boolean hasChoice =
        dimension.hasSystems()
            ? suppliers > 1
                || dimension.survival().stream()
                    .anyMatch(rule -> rule.columns().contains(column.name()))
            : dimension.isMatched();
    return new Survivorship(dimension)
        .ruleOf(column.name())
        .filter(rule -> hasChoice)
        .map(rule -> "Where records differ, " + rule + ".")
        .orElse("");
  }

  private StarColumn previous(Column column) {
    return new StarColumn(
        column.previousName(),
        column.type(),
        Role.ATTRIBUTE,
        Scd.WITH_PREVIOUS,
        "What " + column.name() + " was before its latest change.",
        List.of(
            new ColumnRule(
                "The last value of `" + column.name() + "` that differed from the present one.",
                List.of(new ColumnRule.Stored(dimension.table(), column.name())))));
  }

  /** Versions begin and end at times that a source may give. */
  private StarColumn timed(StarColumn column) {
    if (!dimension.isVersioned() || !column.name().startsWith("valid_")) {
      return column;
    }
    boolean isStart = column.name().equals("valid_from");
    String change = isStart ? "the change that began the version." : "the next change.";
    List<ColumnRule> rules = new ArrayList<>();
    for (DimensionInput input : dimension.inputs()) {
      List<Origin> times =
          Stream.of(input.changedAt(), isStart ? null : input.until())
              .filter(Objects::nonNull)
              .toList();
      rules.add(
          rulesOf(input)
              .over(
                  times,
                  (input.isDated() ? "The time of " : "The as-of of the load that saw ") + change));
    }
    return column.madeBy(rules);
  }
}

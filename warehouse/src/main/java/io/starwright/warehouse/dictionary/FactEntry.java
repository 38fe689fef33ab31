package io.starwright.warehouse.dictionary;

import static io.starwright.warehouse.sql.Sql.concat;

import io.starwright.config.model.Audit;
import io.starwright.config.model.Column;
import io.starwright.config.model.ColumnType;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.Fact;
import io.starwright.config.model.Glossary;
import io.starwright.config.model.Origin;
import io.starwright.config.model.Reference;
import io.starwright.config.model.Snapshot;
import io.starwright.warehouse.dictionary.StarColumn.Role;
import java.util.List;
import java.util.Map;

/** Describes a fact's table, and those of its junk dimensions. */
final class FactEntry {

  private final Fact fact;
  private final Glossary glossary;
  private final OriginRules rules;

  FactEntry(Fact fact, Glossary glossary) {
    this.fact = fact;
    this.glossary = glossary;
    Map<String, ColumnRule.Stored> scope = OriginRules.scopeOf(fact.table(), fact.columns());
    fact.junk()
        .forEach(
            junk -> scope.putAll(OriginRules.scopeOf(junk.table(), junk.dimension().columns())));
    fact.attributeColumns()
        .attributes()
        .forEach(attribute -> scope.put(attribute.path(), ColumnRule.Stored.of(fact, attribute)));
    this.rules = new OriginRules(fact.input(), scope, glossary);
  }

  StarTable table() {
    return new StarTable(
        fact.table(),
        fact.name(),
        StarTable.Kind.FACT,
        glossary.description("facts", fact.name()),
        grain(),
        "",
        concat(
            fact.references().stream().map(this::key).toList(),
            fact.columns().stream().map(this::declared).toList(),
            List.of(
                BuiltIns.LOAD_ID,
                BuiltIns.housekeeping(
                    Audit.KEY,
                    ColumnType.INTEGER,
                    "The screens that the row has failed, in " + Audit.TABLE + "."))),
        concat(
            fact.references().stream().map(StarTable.Join::of).toList(),
            List.of(new StarTable.Join(Audit.DIMENSION, Audit.KEY, Audit.TABLE, Audit.KEY))));
  }

  private String grain() {
    String grain =
        "One row for each "
            + (fact.key().isEmpty() ? "row of the source" : OriginRules.listed(fact.keyNames()));
    Snapshot snapshot = fact.snapshot();
    if (snapshot != null) {
      return grain + ". A periodic snapshot: how things stood on `" + snapshot.day().name() + "`.";
    }
    return fact.mode() == Fact.Mode.ACCUMULATE
        ? grain + ". An accumulating snapshot, which fills in over time."
        : grain + ".";
  }

  private StarColumn key(Reference reference) {
    Column at = fact.at();
    return StarColumn.pointing(
        reference,
        glossary.description("facts", fact.name(), "references", reference.name()),
        List.of(
            reference instanceof Reference.ToMember role && fact.junk().contains(role)
                ? rules.over(
                    role.by(),
                    "The key of this combination of " + OriginRules.namesOf(role.match()) + ".")
                : rules
                    .keyOf(
                        reference,
                        "the version valid at "
                            + (at == null ? "the load's as-of" : "`" + at.name() + "`"))
                    .then(accumulation())));
  }

  private String accumulation() {
    return fact.mode() == Fact.Mode.ACCUMULATE ? "The latest that any row has given." : "";
  }

  private StarColumn declared(Column column) {
    return new StarColumn(
        column.name(),
        column.type(),
        roleOf(column),
        null,
        describe(column),
        List.of(ruleOf(column)));
  }

  private String describe(Column column) {
    return glossary.measure(column.name(), "facts", fact.name(), "columns");
  }

  private ColumnRule ruleOf(Column column) {
    boolean accumulates =
        !fact.key().contains(column)
            && (fact.milestones().contains(column)
                || !(column.origin() instanceof Origin.Computed));
    return rules.of(column).then(accumulates ? accumulation() : "");
  }

  private Role roleOf(Column column) {
    Snapshot snapshot = fact.snapshot();
    if (snapshot != null && snapshot.levels().contains(column)) {
      return Role.LEVEL;
    }
    if (fact.milestones().contains(column)) {
      return Role.MILESTONE;
    }
    if (fact.key().contains(column)) {
      return Role.NATURAL_KEY;
    }
    return column.type().isNumber() ? Role.MEASURE : Role.ATTRIBUTE;
  }

  List<StarTable> junkTables() {
    return fact.junk().stream().map(Reference.ToMember::dimension).map(this::junkTable).toList();
  }

  private StarTable junkTable(Dimension junk) {
    return new StarTable(
        junk.table(),
        junk.name(),
        StarTable.Kind.DIMENSION,
        glossary.description("facts", fact.name(), "junk", junk.name()),
        "One row for each combination of " + OriginRules.namesOf(junk.columns()) + ".",
        fact.table(),
        concat(
            List.of(
                StarColumn.generated(
                    junk.keyColumn(),
                    ColumnType.INTEGER,
                    Role.SURROGATE_KEY,
                    "Identifies the combination. " + BuiltIns.SPECIAL_KEYS)),
            junk.columns().stream()
                .map(flag ->
                    new StarColumn(
                        flag.name(),
                        flag.type(),
                        Role.ATTRIBUTE,
                        null,
                        describe(flag),
                        List.of(ruleOf(flag))))
                .toList(),
            BuiltIns.VERSION_COLUMNS,
            List.of(
                BuiltIns.housekeeping(
                    junk.durableKeyColumn(), ColumnType.INTEGER, "The same as the key."))),
        List.of());
  }
}

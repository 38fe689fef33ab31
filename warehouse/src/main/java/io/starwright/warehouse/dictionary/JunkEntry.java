package io.starwright.warehouse.dictionary;

import static io.starwright.warehouse.sql.Sql.concat;

import io.starwright.config.model.ColumnType;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.Fact;
import io.starwright.config.model.Glossary;
import java.util.List;

/** Describes the table of one of a fact's junk dimensions. */
record JunkEntry(Fact fact, Dimension dimension, Glossary glossary) {

  StarTable table() {
    OriginRules rules =
        new OriginRules(dimension.table(), fact.input(), dimension.columns(), glossary);
    return new StarTable(
        dimension.table(),
        dimension.name(),
        StarTable.Kind.DIMENSION,
        glossary.description("facts", fact.name(), "junk", dimension.name()),
        "One row for each combination that " + fact.table() + " has had.",
        concat(
            List.of(
                StarColumn.generated(
                    dimension.keyColumn(),
                    ColumnType.INTEGER,
                    StarColumn.Role.SURROGATE_KEY,
                    "Identifies the combination. " + BuiltIns.SPECIAL_KEYS)),
            dimension.columns().stream()
                .map(
                    flag ->
                        new StarColumn(
                            flag.name(),
                            flag.type(),
                            StarColumn.Role.ATTRIBUTE,
                            null,
                            glossary.description("facts", fact.name(), "columns", flag.name()),
                            List.of(rules.of(flag.origin()))))
                .toList(),
            BuiltIns.VERSION_COLUMNS,
            List.of(
                BuiltIns.housekeeping(
                    dimension.durableKeyColumn(), ColumnType.INTEGER, "The same as the key."))),
        List.of());
  }
}

package io.starwright.warehouse.dictionary;

import static io.starwright.warehouse.sql.Sql.concat;

import io.starwright.config.model.Aggregate;
import io.starwright.config.model.Attribute;
import io.starwright.config.model.Glossary;
import io.starwright.config.model.Join;
import io.starwright.config.model.SqlWords;
import io.starwright.warehouse.dictionary.StarColumn.Role;
import java.util.ArrayList;
import java.util.List;

/**
 * Describes an aggregate's table.
 *
 * @param base the tables that it reads
 */
record AggregateEntry(Aggregate aggregate, Glossary glossary, Dictionary base) {

  StarTable table() {
    String own = glossary.description("aggregates", aggregate.name());
    return new StarTable(
        aggregate.table(),
        aggregate.name(),
        StarTable.Kind.AGGREGATE,
        own.isEmpty() ? "A summary of " + aggregate.fact().table() + "." : own,
        aggregate.by().isEmpty()
            ? "One row in all."
            : "One row for each "
                + OriginRules.listed(aggregate.by().stream().map(Attribute::path).toList())
                + ".",
        aggregate.fact().table(),
        concat(
            aggregate.by().stream().map(this::group).toList(),
            aggregate.measures().stream().map(this::measure).toList()),
        List.of());
  }

  private ColumnRule.Stored placeOf(Attribute attribute) {
    return ColumnRule.Stored.of(aggregate.fact(), attribute);
  }

  private StarColumn group(Attribute attribute) {
    ColumnRule.Stored place = placeOf(attribute);
    List<ColumnRule.Operand> operands = new ArrayList<>(List.of(place));
    // The calendar has no source, so its values come from the fact's date.
    Join through = attribute.through();
    if (through != null && through.isToCalendar()) {
      operands.add(placeOf(through.start()));
    }
    return new StarColumn(
        attribute.columnName(),
        attribute.type(),
        Role.ATTRIBUTE,
        null,
        base.column(place).map(StarColumn::description).orElse(""),
        List.of(new ColumnRule("Grouped by `" + attribute.path() + "`.", operands)));
  }

  private StarColumn measure(Aggregate.Measure measure) {
    String sql = measure.expression().sql();
    List<String> names = new SqlWords(sql).columns();
    return new StarColumn(
        measure.name(),
        null,
        Role.MEASURE,
        null,
        glossary.measure(measure.name(), "aggregates", aggregate.name(), "measures"),
        List.of(
            new ColumnRule(
                "`" + glossary.asWritten(sql) + "` over `" + aggregate.fact().table() + "`.",
                Attribute.allOf(aggregate.fact()).stream()
                    .filter(
                        attribute -> names.stream().anyMatch(attribute.path()::equalsIgnoreCase))
                    .<ColumnRule.Operand>map(this::placeOf)
                    .toList())));
  }
}

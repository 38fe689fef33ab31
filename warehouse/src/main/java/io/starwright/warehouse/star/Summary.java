package io.starwright.warehouse.star;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.quote;

import io.starwright.config.model.Aggregate;
import io.starwright.config.model.Attribute;
import io.starwright.config.model.Snippet;
import io.starwright.warehouse.ledger.Checksums;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.Sql;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * What is kept of an aggregate beside its table: for each group, the {@link Total}s that its
 * measures are made of. Those can take in a change, and can be rolled up.
 */
public final class Summary {

  /** What its table in {@code etl} is called, after the aggregate's id. */
  public static final String PURPOSE = "groups";

  private final Aggregate aggregate;
  private final StarQuery query;
  private final Set<Total> parts = new LinkedHashSet<>(List.of(Total.ROWS));
  private final Map<Aggregate.Measure, Phrase> formulas = new HashMap<>();

  public Summary(Aggregate aggregate) {
    this.aggregate = aggregate;
    this.query = StarQuery.of(aggregate);
    for (Aggregate.Measure measure : aggregate.measures()) {
      try {
        Phrase formula = PhraseReader.read(query.withQuotedPaths(measure.expression().sql()));
        formula.all(Phrase.Name.class).forEach(this::attribute);
        List<Total> totals = formula.all(Phrase.Call.class).stream().map(this::total).toList();
        if (formula.all(Phrase.Outside.class).isEmpty()) {
          totals.forEach(total -> parts.addAll(total.parts()));
          formulas.put(measure, formula);
        }
      } catch (NotUnderstood opaque) {
        // The measure is kept as it is.
      }
    }
  }

  private Attribute attribute(Phrase.Name name) {
    return query
        .find(String.join(".", name.parts()))
        .orElseThrow(() -> new NotUnderstood(name.sql() + " is no column"));
  }

  private Total total(Phrase.Call call) {
    return Total.of(call, aggregate.fact(), this::attribute);
  }

  public Aggregate aggregate() {
    return aggregate;
  }

  public List<Total> parts() {
    return List.copyOf(parts);
  }

  /** Whether it is known that a group's measures depend on nothing but that group's rows. */
  public boolean isLocal() {
    return formulas.size() == aggregate.measures().size();
  }

  /** The names of the columns that tell its groups apart. */
  public List<String> key() {
    return aggregate.by().stream().map(Attribute::columnName).toList();
  }

  /** The query that gives its rows. */
  public StarQuery query() {
    return new StarQuery(
        aggregate.fact(),
        aggregate.by(),
        concat(
            parts.stream().map(Summary::measureOf).toList(),
            aggregate.measures().stream()
                .filter(measure -> !formulas.containsKey(measure))
                .toList()));
  }

  /** The relation of the aggregate's rows, given one of the summary's. */
  public String measuresOf(Database database, Rows groups) {
    List<String> measures =
        aggregate.measures().stream()
            .map(measure ->
                Optional.ofNullable(formulas.get(measure))
                        .map(formula ->
                            formula.sql(
                                    name -> quote(attribute(name).columnName()),
                                    call ->
                                        valueOf(
                                            database, total(call), part -> quote(part.column())))
                                + " as ")
                        .orElse("")
                    + quote(measure.name()))
            .toList();
    return "(select "
        + String.join(", ", concat(key().stream().map(Sql::quote).toList(), measures))
        + " from "
        + groups
        + " g)";
  }

  /** A total, given the SQL of each of its parts. */
  public String valueOf(Database database, Total total, Function<Total, String> parts) {
    if (!total.isQuotient()) {
      return parts.apply(total);
    }
    List<SqlColumn> least =
        database.describeInWarehouse(query.with(List.of(measureOf(total.as("min")))).overNothing());
    return database.average(
        parts.apply(total.as("sum")),
        parts.apply(total.as("count")),
        least.get(least.size() - 1).type());
  }

  private static Aggregate.Measure measureOf(Total part) {
    return new Aggregate.Measure(part.column(), new Snippet(part.sql(), 0));
  }

  /** A text that differs whenever its rows could, or the meaning of a name in its star. */
  public String signature(String schema) {
    return Checksums.of(
        query.overPublished(schema)
            + query().overPublished(schema)
            + Attribute.allOf(aggregate.fact()));
  }
}

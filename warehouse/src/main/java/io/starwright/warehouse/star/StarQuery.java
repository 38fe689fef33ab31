package io.starwright.warehouse.star;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;
import static java.util.stream.Collectors.joining;

import io.starwright.config.model.Aggregate;
import io.starwright.config.model.Attribute;
import io.starwright.config.model.CalendarColumn;
import io.starwright.config.model.Control;
import io.starwright.config.model.Fact;
import io.starwright.config.model.Reference;
import io.starwright.config.model.SqlWords;
import io.starwright.warehouse.sql.Sql;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TableName;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** A {@code group by} over a fact and the dimensions behind it. */
public record StarQuery(Fact fact, List<Attribute> by, List<Aggregate.Measure> measures) {

  public static StarQuery of(Aggregate aggregate) {
    return new StarQuery(aggregate.fact(), aggregate.by(), aggregate.measures());
  }

  /** The query of a control's totals, in the column {@code _actual}. */
  public static StarQuery of(Control control) {
    return new StarQuery(
        control.fact(), control.by(), List.of(new Aggregate.Measure("_actual", control.measure())));
  }

  /** The references whose dimensions it reads. */
  public List<Reference> references() {
    return attributes().stream()
        .flatMap(attribute -> Stream.ofNullable(attribute.through()))
        .distinct()
        .toList();
  }

  private List<Attribute> attributes() {
    List<SqlWords.Qualified> named =
        measures.stream()
            .flatMap(measure -> new SqlWords(measure.expression().sql()).qualified().stream())
            .toList();
    return Attribute.allOf(fact).stream()
        .filter(
            attribute ->
                isBare(attribute)
                    || by.contains(attribute)
                    || named.stream().anyMatch(pair -> isNamed(attribute, pair)))
        .toList();
  }

  /** A query that names no column of the fact still needs one. */
  private boolean isBare(Attribute attribute) {
    return attribute.through() == null
        && (attribute.column().equals("load_id")
            || measures.stream()
                .flatMap(measure -> new SqlWords(measure.expression().sql()).all().stream())
                .anyMatch(attribute.column()::equalsIgnoreCase));
  }

  private static boolean isNamed(Attribute attribute, SqlWords.Qualified pair) {
    return attribute.through() != null && pair.is(attribute.through().name(), attribute.column());
  }

  /** The query, over the relations of the fact's rows and of each reference's dimension. */
  public String over(String facts, Function<Reference, String> dimensions) {
    List<Reference> references = references();
    String joins =
        references.stream()
            .map(
                reference ->
                    sql(" join {dimension} {d} on {d}.{key} = f.{column}")
                        .with("dimension", dimensions.apply(reference))
                        .with("d", "d" + references.indexOf(reference))
                        .with("column", quote(reference.keyColumn()))
                        .with(
                            "key",
                            quote(
                                reference instanceof Reference.ToMember role
                                    ? role.dimension().keyColumn()
                                    : CalendarColumn.KEY))
                        .text())
            .collect(joining("\n", "\n", ""));
    return overStar(
        "(select "
            + each(
                attributes(),
                attribute ->
                    (attribute.through() == null
                            ? "f"
                            : "d" + references.indexOf(attribute.through()))
                        + "."
                        + quote(attribute.column())
                        + " as "
                        + quote(attribute.path()))
            + " from "
            + facts
            + " f"
            + joins
            + ")");
  }

  /** The query over the published tables. */
  public String overPublished(String schema) {
    return over(
        new TableName(schema, fact.table()).toString(),
        reference -> new TableName(schema, reference.table()).toString());
  }

  /** The query over no rows, for checking it. */
  public String overNothing() {
    return overStar(
        SqlColumn.noRows(
            attributes().stream()
                .map(attribute -> SqlColumn.of(attribute.path(), attribute.type()))
                .toList()));
  }

  /**
   * The star is one flat relation, so that a bare name in a measure can only mean the fact's
   * column.
   */
  private String overStar(String star) {
    List<String> groups = by.stream().map(attribute -> "star." + quote(attribute.path())).toList();
    return sql("select {columns} from {star} star group by {groups}")
        .with("star", star)
        .with("groups", groups.isEmpty() ? "()" : String.join(", ", groups))
        .with(
            "columns",
            String.join(
                ", ",
                concat(
                    by.stream()
                        .map(
                            attribute ->
                                "star."
                                    + quote(attribute.path())
                                    + " as "
                                    + quote(attribute.columnName()))
                        .toList(),
                    measures.stream()
                        .map(
                            measure ->
                                Sql.enclose(flatten(measure.expression().sql()))
                                    + " as "
                                    + quote(measure.name()))
                        .toList())))
        .text();
  }

  private String flatten(String expression) {
    StringBuilder flat = new StringBuilder();
    int copied = 0;
    for (SqlWords.Qualified pair : new SqlWords(expression).qualified()) {
      Optional<Attribute> attribute =
          attributes().stream().filter(candidate -> isNamed(candidate, pair)).findFirst();
      if (attribute.isPresent() && pair.qualifier().start() >= copied) {
        flat.append(expression, copied, pair.qualifier().start())
            .append(quote(attribute.get().path()));
        copied = pair.name().end();
      }
    }
    return flat + expression.substring(copied);
  }
}

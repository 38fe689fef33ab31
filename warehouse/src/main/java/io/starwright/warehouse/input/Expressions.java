package io.starwright.warehouse.input;

import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;
import static java.util.stream.Collectors.joining;

import io.starwright.config.model.Column;
import io.starwright.config.model.ColumnType;
import io.starwright.config.model.Origin;
import io.starwright.config.model.Snippet;
import io.starwright.config.model.SqlWords;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.SelectList;
import io.starwright.warehouse.sql.Sql;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.Zones;
import java.util.ArrayList;
import java.util.List;

/** The computed and looked-up fields of a feed, as layers of SQL over its other fields. */
public final class Expressions {

  private final Workspace workspace;
  private final Database database;
  private final Feed feed;
  private final PlainSpelling spelling;

  public Expressions(Workspace workspace, Feed feed) {
    this.workspace = workspace;
    this.database = workspace.database();
    this.feed = feed;
    this.spelling = new PlainSpelling(feed.input().timezone(), workspace.project().timezone());
  }

  /**
   * The computed and looked-up columns, each after those that it reads. Columns in a cycle come
   * last.
   */
  public static List<Field> inOrder(Feed feed) {
    List<Field> pending =
        new ArrayList<>(
            feed.fields().stream()
                .filter(field ->
                    field.origin() instanceof Origin.Computed
                        || field.origin() instanceof Origin.LookedUp)
                .toList());
    List<Field> ordered = new ArrayList<>();
    while (!pending.isEmpty()) {
      Field next =
          pending.stream()
              .filter(field ->
                  pending.stream().noneMatch(other -> !other.equals(field) && reads(field, other)))
              .findFirst()
              .orElse(pending.get(0));
      pending.remove(next);
      ordered.add(next);
    }
    return ordered;
  }

  private static boolean reads(Field field, Field other) {
    List<String> words =
        field.origin() instanceof Origin.LookedUp asked
            ? asked.by()
            : new SqlWords(expressionOf(field).sql()).all();
    return words.stream().anyMatch(other.name()::equalsIgnoreCase);
  }

  public static Snippet expressionOf(Field field) {
    return ((Origin.Computed) field.origin()).expression();
  }

  /**
   * Adds the computed fields to rows that have a {@code _problem}, which an expression that fails
   * sets.
   */
  public String addTo(String rows) {
    return addWorkedOut(withPlainFields(rows));
  }

  /** The same for rows that already have their {@linkplain #withPlainFields plain fields}. */
  public String addWorkedOut(String rows) {
    String result = rows;
    List<Field> ordered = inOrder(feed);
    for (Field field : ordered) {
      if (field.origin() instanceof Origin.LookedUp asked) {
        List<Field> together =
            ordered.stream().filter(other -> asked.comesWith(other.origin())).toList();
        result =
            together.get(0).equals(field)
                ? new Enrichment(workspace, feed, together).addTo(result)
                : result;
        continue;
      }
      result =
          sql("""
          (select {others}, _attempt.v as {name},
                coalesce(_problem, case when _attempt is null then {problem} end) as _problem
              from (select *, {attempt} as _attempt from {rows} r) attempted)
          """)
              .with("others", names(SelectList.of(database, result).without("_problem").columns()))
              .with("name", quote(field.name()))
              .with("attempt", database.keepingMeaning(attempt(database, field, result), result))
              .with("rows", result)
              .with(
                  "problem",
                  literal(
                      field.label()
                          + ": "
                          + expressionOf(field).sql()
                          + " gives no "
                          + field.type()
                          + " for this row"))
              .text();
    }
    for (Field field : feed.fields()) {
      if (field.origin() instanceof Origin.Declared declared) {
        result =
            "(select *, "
                + converted(declared.column(), field)
                + " as "
                + quote(field.name())
                + " from "
                + result
                + " r)";
      }
    }
    return result;
  }

  /**
   * Computes the computed columns of stored rows again. An expression that fails fails the load.
   */
  public String recompute(String rows) {
    String result = database.fetch(rows);
    for (Field field :
        inOrder(feed).stream()
            .filter(field -> field.isDeclared() && field.origin() instanceof Origin.Computed)
            .toList()) {
      result =
          "(select * replace ("
              + value(database, field, result)
              + " as "
              + quote(field.name())
              + ") from "
              + result
              + " r)";
    }
    return result;
  }

  /** Adds the fields that are constant, joined or the as-of's day, which cannot fail. */
  public String withPlainFields(String rows) {
    List<String> values = new ArrayList<>();
    for (Field field : feed.fields()) {
      if (field.origin() instanceof Origin.Constant constant) {
        values.add(
            field.column().holding(constant.text() == null ? "null" : literal(constant.text())));
      } else if (field.origin() instanceof Origin.AsOf) {
        // A row that is corrected later keeps the as-of of the load that read it.
        boolean hasOwn =
            SqlColumn.namesOf(database.describe("select * from " + rows + " r")).contains("_as_of");
        values.add(
            field.column().holding(spelling.calendarDay(hasOwn ? "_as_of" : workspace.asOf())));
      } else if (field.origin() instanceof Origin.Joined) {
        List<String> parts = field.parts().stream().map(part -> quote(part.name())).toList();
        String leading =
            parts.stream()
                .limit(parts.size() - 1L)
                .map(part -> "replace(" + part + ", ',', ',,') || ', ' || ")
                .collect(joining());
        values.add(field.column().holding(leading + parts.get(parts.size() - 1)));
      }
    }
    return values.isEmpty()
        ? rows
        : "(select *, " + String.join(", ", values) + " from " + rows + " r)";
  }

  /** Gives null for an error. The struct tells that from a value that is null. */
  public static String attempt(Database database, Field field, String rows) {
    return "try(struct_pack(v := " + value(database, field, rows) + "))";
  }

  private static String value(Database database, Field field, String rows) {
    String expression = Sql.enclose(expressionOf(field).sql());
    String given = database.describe("select " + expression + " from " + rows + " r").get(0).type();
    String type = SqlColumn.typeName(field.type());
    return sql(switch (field.type().kind()) {
          case TEXT -> "nullif(trim(cast({value} as varchar)), '')";
          // The cast alone would round 1.5 to an integer. These fail instead.
          case INTEGER ->
              given.matches("U?[A-Z]*INT(EGER)?|BOOLEAN")
                  ? "cast({value} as bigint)"
                  : given.matches("DECIMAL.*|DOUBLE.*")
                      ? "cast(round({value}) as bigint) + cast(case when abs(cast({value} -"
                          + " round({value}) as double)) >= 5e-13 then 1e300 else 0e0 end as"
                          + " bigint)"
                      : "cast(case when cast({value} as decimal(38,12)) % 1 <> 0 then 'a fraction'"
                          + " else cast({value} as varchar) end as bigint)";
          // By way of its shortest text, a double of 1.005 rounds up as the decimal would.
          case DECIMAL ->
              given.equals(SqlColumn.DOUBLE)
                  ? "cast(cast({value} as varchar) as {type})"
                  : "cast({value} as {type})";
          case DOUBLE, BOOLEAN, DATE, TIMESTAMP -> "cast({value} as {type})";
        })
        .with("value", expression)
        .with("type", type)
        .text();
  }

  private String converted(Column column, Field field) {
    String value = quote(column.name());
    if (column.type().equals(ColumnType.DATE) && field.type().equals(ColumnType.TIMESTAMP)) {
      return Zones.IN_WORK_AREA.midnight(
          field.meaning() == Field.Meaning.END ? value + " + interval '1' day" : value,
          spelling.sourceZone());
    }
    if (column.type().equals(ColumnType.TIMESTAMP)
        && field.meaning() == Field.Meaning.CALENDAR_DAY) {
      return spelling.calendarDay(value);
    }
    return "cast(" + value + " as " + SqlColumn.typeName(field.type()) + ")";
  }
}

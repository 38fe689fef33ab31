package io.starwright.warehouse.dimension;

import static io.starwright.warehouse.sql.Sql.FIRST_MOMENT;
import static io.starwright.warehouse.sql.Sql.LAST_MOMENT;
import static io.starwright.warehouse.sql.Sql.allOf;
import static io.starwright.warehouse.sql.Sql.anyOf;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.joined;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.config.model.Accents;
import io.starwright.config.model.Column;
import io.starwright.config.model.ColumnType;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.Scd;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.sql.Catalog;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An existing dimension table that Starwright is to take over, with its keys and history.
 *
 * @param validFrom the column where a version starts; null if the table keeps no versions
 * @param validTo the column where a version ends, or that is null in a current one
 * @param renamed the table's name for each declared column that it calls otherwise
 */
public record Adoption(
    Dimension dimension,
    TableName table,
    String key,
    @Nullable String validFrom,
    @Nullable String validTo,
    Map<String, String> renamed) {

  private static final int SAMPLES = 3;

  /**
   * One kind of flaw in the table.
   *
   * @param repair what adopting anyway does about it; null if the table cannot be adopted with it
   */
  public record Flaw(String what, long rows, List<String> samples, @Nullable String repair) {
    public String describe() {
      return rows
          + " × "
          + what
          + " ("
          + String.join("; ", samples)
          + ")"
          + (repair == null ? "" : ": " + repair);
    }
  }

  /**
   * Finds gaps, overlaps, inverted intervals and whatever else keeps the table from being sound
   * history.
   */
  public List<Flaw> inspect(Database database) {
    String rows =
        sql("""
        (select *, lead(_from) over in_time as _next_from, lag(_from) over in_time as _from_before, {unchanged} as _repeats,
           count(*) over (partition by _key) as _key_uses
         from {rows} r window in_time as (partition by {natural} order by _from, _key))
        """)
            .with("rows", rows(database))
            .with("natural", names(naturalKey()))
            .with(
                "unchanged",
                allOf(
                    dimension.columnsWith(Scd.VERSIONED),
                    column ->
                        sql("({c} is not distinct from lag({c}) over in_time)")
                            .with("c", quote(column.name()))
                            .text()))
            .text();
    String joins = "the versions join, and the later key goes";
    // Tables commonly end a version a second, or a day, before the next one starts.
    String slack =
        "case when _to = date_trunc('day', _to) and _next_from = date_trunc('day', _next_from) then"
            + " interval '1' day else interval '1' second end";
    return Stream.of(
            flaw(
                database,
                rows,
                "surrogate key that is empty or used twice",
                "_key is null or _key_uses > 1",
                null),
            flaw(
                database,
                rows,
                "empty natural key",
                anyOf(naturalKey(), part -> quote(part) + " is null"),
                null),
            flaw(database, rows, "value that does not fit its declared type", "_misfit", null),
            flaw(
                database,
                rows,
                "inverted interval",
                "_to < _from",
                "the version lasts until the next one starts"),
            flaw(
                database,
                rows,
                "gap after a version",
                "_to >= _from and _next_from > _to + " + slack,
                "the version lasts until the next one starts"),
            flaw(
                database,
                rows,
                "overlap with the next version",
                "_next_from < _to and _next_from > _from",
                "the version ends where the next one starts"),
            flaw(
                database,
                rows,
                "two versions that start together",
                "_next_from = _from",
                "the one with the higher key stays"),
            flaw(
                database,
                rows,
                "version that repeats the scd 2 values before it",
                "_from_before < _from and _repeats",
                joins),
            flaw(
                database,
                rows,
                "last version that has ended",
                "_next_from is null and _to >= _from and _to < current_date",
                "it becomes current"))
        .flatMap(Optional::stream)
        .toList();
  }

  private Optional<Flaw> flaw(
      Database database, String rows, String what, String condition, @Nullable String repair) {
    Rows found = database.work("flaws", "select * from " + rows + " r where " + condition);
    return found.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Flaw(
                what,
                found.count(),
                database.texts(
                    sql("select concat({natural}, ', key ', _key) from {found} f order by 1 limit"
                            + " {samples}")
                        .with("natural", joined(naturalKey(), ", "))
                        .with("found", found)
                        .with("samples", SAMPLES)
                        .text()),
                repair));
  }

  private List<String> naturalKey() {
    return dimension.key().stream().map(Column::name).toList();
  }

  /**
   * The table's real members, with {@code _key}, {@code _from}, {@code _to} and the declared
   * columns.
   */
  private String rows(Database database) {
    Catalog.Entry found = database.catalog().tables().get(table.folded());
    if (found == null) {
      throw new LoadFailure(
          "The warehouse has no table " + table.schema() + "." + table.name() + " to adopt.");
    }
    List<SqlColumn> columns = found.columns();
    UnaryOperator<String> find =
        name ->
            columns.stream()
                .map(SqlColumn::name)
                .filter(name::equalsIgnoreCase)
                .findFirst()
                .map(column -> "t." + quote(column))
                .orElseThrow(() ->
                    new LoadFailure(
                        table.name()
                            + " has no column '"
                            + name
                            + "'. It has: "
                            + each(columns, SqlColumn::name)
                            + ". Name its columns with --key, --valid-from, --valid-to and"
                            + " --column."));
    Function<Column, String> source =
        column -> find.apply(renamed.getOrDefault(column.name(), column.name()));
    Function<Column, String> value =
        column ->
            sql(column.type().equals(ColumnType.TEXT)
                    ? "case when regexp_matches({value}, {loose}) then nfc_normalize({value}) else"
                        + " {value} end"
                    : "{value}")
                .with(
                    "value",
                    "try_cast("
                        + source.apply(column)
                        + " as "
                        + SqlColumn.typeName(column.type())
                        + ")")
                .with("loose", literal(Accents.LOOSE))
                .text();
    return sql("""
    (select cast({key} as bigint) as _key, greatest(coalesce(cast({from} as timestamp), {first}), {first}) as _from,
       coalesce(cast({to} as timestamp), {last}) as _to, {misfit} as _misfit, {values}
     from {table} t where coalesce({key}, 1) > 0)
    """)
        .with("key", find.apply(key))
        .with("from", validFrom == null ? "null" : find.apply(validFrom))
        .with("to", validTo == null ? "null" : find.apply(validTo))
        .with("first", FIRST_MOMENT)
        .with("last", LAST_MOMENT)
        .with("table", database.fetch(found.name()))
        .with(
            "misfit",
            anyOf(
                dimension.columns(),
                column ->
                    "("
                        + value.apply(column)
                        + " is null and "
                        + source.apply(column)
                        + " is not null)"))
        .with(
            "values",
            each(
                dimension.columns(), column -> value.apply(column) + " as " + quote(column.name())))
        .text();
  }

  /**
   * Makes each row an observation at its start, and returns the rows as versions whose keys can be
   * kept.
   */
  Rows takeOver(Workspace workspace, KeyMap keys, List<Observations> inputs) {
    Database database = workspace.database();
    String rows = rows(database);
    if (database.hasRows(keys.table().stored(), "true")) {
      throw new LoadFailure(
          "The dimension "
              + dimension.name()
              + " already has members. A table can be adopted only before the dimension's first"
              + " load.");
    }
    List<String> natural = naturalKey().stream().map(part -> "r." + quote(part)).toList();
    keys.register("(select " + KeyTable.asParts(natural) + " from " + rows + " r)");
    Rows versions =
        database.work(
            "adopted",
            sql("""
            select *, _same_as as _member_id, _from as valid_from, false as is_inferred, false as is_deleted,
              coalesce(lead(_from) over (partition by _same_as order by _from), {last}) as valid_to
            from (select r.*, k._same_as, row_number() over (partition by k._same_as, r._from order by r._key desc) as _choice
                  from {rows} r join {keys} k on {match}) n
            where _choice = 1
            """)
                .with("last", LAST_MOMENT)
                .with("rows", rows)
                .with("keys", keys.all())
                .with("match", KeyTable.holds(natural))
                .text());
    for (Observations input : inputs) {
      input.put(
          database.work(
              "observations",
              "select "
                  + input.synthetic("o._same_as", "o._from", "live", "0")
                  + " from "
                  + versions
                  + " o"));
    }
    return versions;
  }
}

package io.starwright.warehouse.fact;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.within;
import static java.util.Objects.requireNonNull;

import io.starwright.config.model.Column;
import io.starwright.config.model.ColumnType;
import io.starwright.config.model.Reference;
import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.change.Table;
import io.starwright.warehouse.ledger.Balance;
import io.starwright.warehouse.ledger.Count;
import io.starwright.warehouse.ledger.Tally;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.quality.Batch;
import io.starwright.warehouse.quality.Intake;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Listing;
import io.starwright.warehouse.sql.Rows;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Compares what was written to a fact's table with what was read, inside the publishing
 * transaction.
 */
final class FactBalances {

  /** A figure that is taken from the rows that the load has written, and what it must be. */
  private record Probe(String aggregate, Function<BigDecimal, Balance> balance) {}

  private final Workspace workspace;
  private final Database database;
  private final int loadId;
  private final FactTable table;
  private final Draft draft;
  private final Intake intake;
  private final String name;

  FactBalances(Workspace workspace, FactTable table, Draft draft, Intake intake) {
    this.workspace = workspace;
    this.database = workspace.database();
    this.loadId = workspace.load().id();
    this.table = table;
    this.draft = draft;
    this.intake = intake;
    this.name = table.fact().table();
  }

  /**
   * All that can be is taken in one pass over the written rows.
   *
   * @param computed the incoming rows with the columns that read attributes, if there are such
   */
  List<Balance> of(List<Role> roles, Optional<Rows> computed) {
    List<Probe> probes = new ArrayList<>();
    List<Balance> balances = new ArrayList<>();
    intake.batch().ifPresent(batch -> probes.addAll(rowsAndSums(batch, computed)));
    Tally tally = intake.tally();
    if (draft.hasChanges()) {
      probes.add(
          new Probe(
              "count(*)",
              written ->
                  Balance.of(
                      name,
                      "rows gained",
                      tally.get(Count.ADDED) - tally.get(Count.DELETED),
                      written.longValueExact() - draft.displaced())));
    }
    Map<Reference, Draft> dimensions = new LinkedHashMap<>();
    for (Role role : roles) {
      if (role.dimension().directory().hasLostKeys()) {
        balances.add(
            dangling(role.reference(), role.dimension().draft(), draft.place().toString()));
      } else if (draft.hasChanges()) {
        dimensions.put(role.reference(), role.dimension().draft());
      }
    }
    if (draft.hasChanges()) {
      concat(table.days(), table.fact().junk())
          .forEach(reference -> dimensions.put(reference, workspace.draftOf(reference.table())));
    }
    dimensions.forEach((reference, dimension) ->
        danglingWithoutJoin(reference, dimension)
            .ifPresentOrElse(
                probes::add, () -> balances.add(dangling(reference, dimension, written()))));
    if (draft.hasChanges()
        && table.fact().partitioning() != null
        && !table.fact().key().isEmpty()) {
      balances.add(repeatedKeys());
    }
    List<BigDecimal> figures = figures(probes.stream().map(Probe::aggregate).toList(), written());
    return concat(
        IntStream.range(0, probes.size())
            .mapToObj(i -> probes.get(i).balance().apply(figures.get(i)))
            .toList(),
        balances);
  }

  private String written() {
    return "(select * from "
        + draft.place()
        + " where "
        + (draft.isRewritten() ? "true" : Table.WRITTEN + " = " + loadId)
        + ")";
  }

  private List<Probe> rowsAndSums(Batch batch, Optional<Rows> computed) {
    // Stored rows that were keyed again are written too.
    String brought = draft.hasRemovals() ? " filter (where load_id = " + loadId + ")" : "";
    List<Probe> probes =
        new ArrayList<>(
            List.of(
                new Probe(
                    "count(*)" + brought,
                    written -> Balance.ofRows(intake.tally(), written.longValueExact()))));
    List<Column> late = table.fact().attributeColumns().columns();
    probes.addAll(
        sums(
            table.fact().columns().stream().filter(column -> !late.contains(column)).toList(),
            batch.written(),
            brought));
    computed.ifPresent(rows -> probes.addAll(sums(late, rows.relation(), brought)));
    return probes;
  }

  /** Sums of doubles depend on their order, so only exact numbers are compared. */
  private List<Probe> sums(List<Column> columns, String rows, String brought) {
    List<String> measures =
        columns.stream()
            .filter(column ->
                column.type().equals(ColumnType.INTEGER)
                    || (column.type().kind() == ColumnType.Kind.DECIMAL
                        && column.type().precision() <= 28))
            .map(Column::name)
            .toList();
    List<BigDecimal> read =
        figures(measures.stream().map(column -> "sum(" + quote(column) + ")").toList(), rows);
    List<Probe> probes = new ArrayList<>();
    for (String column : measures) {
      probes.add(
          new Probe(
              "sum(" + quote(column) + ")" + brought,
              written ->
                  Balance.of(
                      name, "sum(" + column + ")", read.get(measures.indexOf(column)), written)));
    }
    return probes;
  }

  private List<BigDecimal> figures(List<String> aggregates, String rows) {
    if (aggregates.isEmpty()) {
      return List.of();
    }
    return Listing.of(
            database,
            "select "
                + each(aggregates, total -> "cast(coalesce(" + total + ", 0) as varchar)")
                + " from "
                + rows
                + " f")
        .rows()
        .get(0)
        .stream()
        .map(text -> new BigDecimal(requireNonNull(text)))
        .toList();
  }

  /** Where the keys run from -2 up with no gap but zero, a comparison does what a join would. */
  private Optional<Probe> danglingWithoutJoin(Reference reference, Draft dimension) {
    String key = quote(dimension.table().identity().get(0));
    List<BigDecimal> keys =
        figures(
            List.of("max(" + key + ")", "count(*)"),
            "(select * from " + dimension.place() + " where " + key + " >= -2)");
    long highest = keys.get(0).longValueExact();
    return Optional.of(
            new Probe(
                sql("count(*) filter (where {key} is null or {key} = 0 or {key} < -2 or {key} >"
                        + " {highest})")
                    .with("key", quote(reference.keyColumn()))
                    .with("highest", highest)
                    .text(),
                rows -> dangling(reference, rows.longValueExact())))
        .filter(probe -> keys.get(1).longValueExact() == Math.max(highest, 0) + 2);
  }

  private Balance dangling(Reference reference, Draft dimension, String rows) {
    return dangling(
        reference,
        database.number(
            // DuckDB takes rows that are not yet committed for few, and would hash them all.
            sql("""
            select sum(_rows) from (select {column}, count(*) as _rows from {rows} r group by {column}) f
            where not exists (select 1 from {dimension} d where d.{key} = f.{column})
            """)
                .with("rows", rows)
                .with("dimension", dimension.place())
                .with("key", quote(dimension.table().identity().get(0)))
                .with("column", quote(reference.keyColumn()))
                .text()));
  }

  private Balance dangling(Reference reference, long rows) {
    return Balance.of(name, "rows whose " + reference.keyColumn() + " points at no row", 0, rows);
  }

  /** A server's primary key holds only within one partition. */
  private Balance repeatedKeys() {
    return Balance.of(
        name,
        "keys that occur twice",
        0,
        database.count(
            sql("(select 1 from {rows} f group by {key} having count(*) > 1)")
                .with("rows", within(draft.place(), written(), table.key()))
                .with("key", names(table.key()))
                .text()));
  }
}

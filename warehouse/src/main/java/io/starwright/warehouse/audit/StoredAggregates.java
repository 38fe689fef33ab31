package io.starwright.warehouse.audit;

import io.starwright.warehouse.change.Journal;
import io.starwright.warehouse.ledger.Ledger;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.TableName;
import io.starwright.warehouse.star.Summary;
import java.util.List;

/**
 * Computes aggregates again from the published tables, by the queries that the ledger keeps for
 * them.
 */
public final class StoredAggregates {

  private record Stored(TableName table, String query) {}

  private StoredAggregates() {}

  private static List<Stored> all(Database database, TableName definitions) {
    return database
        .list(
            "select * from " + definitions + " where kind = 'aggregate'",
            row ->
                List.of(
                    new Stored(
                        new TableName(row.getString("table_schema"), row.getString("table_name")),
                        row.getString("query")),
                    new Stored(
                        TableName.etl(row.getString("target_id"), Summary.PURPOSE),
                        row.getString("summary_query"))))
        .stream()
        .flatMap(List::stream)
        .toList();
  }

  /**
   * An aggregate may group on an attribute, and nothing tells which of its groups is one member's.
   */
  static void eraseImages(Database database, TableName dimension) {
    for (TableName definitions : Journal.copiesOf(database, Ledger.TARGETS.name())) {
      for (Stored aggregate : all(database, definitions)) {
        Journal.copiesOf(database, aggregate.table()).stream()
            .skip(1)
            .forEach(image -> database.execute("delete from " + image));
      }
    }
    all(database, Ledger.TARGETS.name()).stream()
        .filter(aggregate -> aggregate.query().contains(dimension.toString()))
        .forEach(aggregate -> refresh(database, aggregate));
  }

  /** After an undo: makes up for before-images that an erasure has emptied. */
  public static void refreshIfErased(Database database) {
    if (database.hasRows("etl.forgotten", "true")) {
      all(database, Ledger.TARGETS.name()).forEach(aggregate -> refresh(database, aggregate));
    }
  }

  private static void refresh(Database database, Stored aggregate) {
    database.execute("delete from " + aggregate.table());
    database.execute("insert into " + aggregate.table() + " " + aggregate.query());
  }
}

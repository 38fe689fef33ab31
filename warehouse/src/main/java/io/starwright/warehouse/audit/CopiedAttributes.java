package io.starwright.warehouse.audit;

import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.unionAll;

import io.starwright.config.model.Formulas;
import io.starwright.warehouse.change.Journal;
import io.starwright.warehouse.ledger.Ledger;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Empties the columns of facts that were computed from an erased member's attributes. It goes by
 * the ledger, since the model may have changed since they were stored.
 *
 * @param dimensionId the id of the member's dimension
 * @param kept the dimension's columns that are not erased
 */
record CopiedAttributes(Database database, String dimensionId, Set<String> kept) {

  /** Takes the tables of the dimension's versions, and the {@code _key_id} of the member's keys. */
  void erase(List<TableName> versionTables, Rows keys) {
    if (versionTables.isEmpty()) {
      return;
    }
    String versions =
        unionAll(
            versionTables.stream()
                .map(table ->
                    "select _key from "
                        + table
                        + " where _member_id in (select _key_id from "
                        + keys
                        + ")")
                .toList());
    List<TableName> definitions = Journal.copiesOf(database, Ledger.TARGET_COLUMNS.name());
    for (String fact :
        database.texts(
            "select distinct target_id from " + all(definitions) + " c where " + isRole())) {
      Map<String, Set<String>> ever = copiedBy(fact, definitions);
      Map<String, Set<String>> now = copiedBy(fact, definitions.subList(0, 1));
      for (TableName table : ever.isEmpty() ? List.<TableName>of() : tablesOf(fact)) {
        for (TableName copy : Journal.copiesOf(database, table)) {
          (copy.equals(table) ? now : ever)
              .forEach((role, columns) -> blank(copy, role, columns, versions));
        }
        StoredAggregates.eraseImages(database, table);
      }
    }
  }

  private String isRole() {
    return "kind = 'reference' and split_part(type, ' ', 1) = " + literal(dimensionId);
  }

  private static String all(List<TableName> copies) {
    return unionAll(copies.stream().map(copy -> "select * from " + copy).toList());
  }

  /** For each of a fact's references through which it copies anything: the columns. */
  private Map<String, Set<String>> copiedBy(String fact, List<TableName> definitions) {
    String parts = " from " + all(definitions) + " c where target_id = " + literal(fact);
    Formulas formulas =
        new Formulas(
            database
                .list(
                    "select name, expression" + parts,
                    row -> Map.entry(row.getString(1), row.getString(2)))
                .stream()
                .collect(
                    Collectors.toMap(
                        Map.Entry::getKey,
                        Map.Entry::getValue,
                        (one, other) -> one + "\n," + other)));
    Map<String, Set<String>> copied = new HashMap<>();
    for (String role : database.texts("select name" + parts + " and " + isRole())) {
      copied.put(
          role,
          formulas.dependingOn(pair ->
              pair.qualifier().text().equalsIgnoreCase(role)
                  && !kept.contains(pair.name().text())));
    }
    copied.values().removeIf(Set::isEmpty);
    return copied;
  }

  /** Every name that a fact's table has had. */
  private List<TableName> tablesOf(String fact) {
    return database.list(
        "select distinct table_schema, table_name from "
            + all(Journal.copiesOf(database, Ledger.TARGETS.name()))
            + " t where target_id = ?",
        row -> new TableName(row.getString(1), row.getString(2)),
        fact);
  }

  private void blank(TableName table, String role, Set<String> copied, String versions) {
    if (!database.catalog().has(table)) {
      return;
    }
    List<String> present = SqlColumn.namesOf(database.describe("select * from " + table));
    List<String> columns = present.stream().filter(copied::contains).toList();
    if (!columns.isEmpty() && present.contains(role + "_key")) {
      database.execute(
          sql("update {table} set {columns} where {key} in (select _key from {versions} v)")
              .with("table", table)
              .with("columns", each(columns, column -> quote(column) + " = null"))
              .with("key", quote(role + "_key"))
              .with("versions", versions)
              .text());
    }
  }
}

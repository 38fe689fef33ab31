package io.starwright.warehouse.audit;

import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.config.model.Dimension;
import io.starwright.warehouse.change.Journal;
import io.starwright.warehouse.ledger.Ledger;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.TableName;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * The places in the ledger that quote a dimension's source rows as text: the quarantine, screen
 * events and messages.
 */
record Quotations(Database database, Dimension dimension, StoredTarget target) {

  /** Takes the member's keys as {@code natural_key}, and the values that it had. */
  void erase(Rows texts, Set<String> values) {
    String keyParts = "(select string_split(natural_key, chr(31)) as parts from " + texts + ")";
    UnaryOperator<String> mentions =
        column ->
            sql("""
            exists (select 1 from {keys} k where list_bool_and(list_transform(k.parts,
              lambda part: regexp_matches({column}, '(^|[^\\pL\\pN])0*' || regexp_escape(part) || '($|[^\\pL\\pN])', 'i'))))
            """)
                .with("keys", keyParts)
                .with("column", column)
                .text();
    for (TableName table : Journal.copiesOf(database, Ledger.QUARANTINE.name())) {
      database.execute(
          sql("""
          update {table} set record = {erased}, reason = 'the row of a forgotten member'
          where target_id = {id} and (row_key in (select natural_key from {texts}) or (kind = 'unreadable' and not starts_with(record, '{') and {mentions}))
          """)
              .with("table", table)
              .with("erased", literal(Erasure.ERASED))
              .with("id", literal(target.id()))
              .with("texts", texts)
              .with("mentions", mentions.apply("record"))
              .text());
    }
    for (TableName table : Journal.copiesOf(database, Ledger.SCREEN_EVENTS.name())) {
      database.execute(
          "update " + table + " set record = ? where target = ? and " + mentions.apply("record"),
          Erasure.ERASED,
          dimension.table());
    }
    for (String column : List.of("error", "question")) {
      database.execute(
          "update etl.loads set "
              + column
              + " = ? where contains("
              + column
              + ", ?) and "
              + mentions.apply(column),
          Erasure.ERASED,
          dimension.table());
    }
    for (String value : values) {
      database.execute(
          "update etl.checks set breakdown = replace(breakdown, ?, ?) where contains(breakdown, ?)",
          value,
          Erasure.ERASED,
          value);
      database.execute(
          "update etl.load_notes set note = replace(note, ?, ?) where contains(note, ?)",
          value,
          Erasure.ERASED,
          value);
    }
  }
}

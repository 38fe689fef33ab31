package io.starwright.warehouse.audit;

import static io.starwright.warehouse.sql.Sql.allOf;
import static io.starwright.warehouse.sql.Sql.anyOf;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.timestamp;
import static java.util.stream.Collectors.toSet;

import io.starwright.config.model.Dimension;
import io.starwright.warehouse.change.Journal;
import io.starwright.warehouse.ledger.Ledger;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.Sql;
import io.starwright.warehouse.sql.TableName;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The places in the ledger that quote a dimension's source rows as text: the quarantine, screen
 * events, variants, decisions and messages.
 */
record Quotations(Database database, Dimension dimension, StoredTarget target) {

  private static final Pattern JSON_VALUE = Pattern.compile("\":\"((?:[^\"\\\\]|\\\\.)*+)");

  /** Takes the member's keys as {@code natural_key}, and the values that it had. */
  void erase(Rows texts, Set<String> values) {
    List<String> keys =
        database.texts("select natural_key from " + texts + " where natural_key is not null");
    values.addAll(quotedValues(texts, keys));
    for (TableName table : Journal.copiesOf(database, Ledger.QUARANTINE.name())) {
      database.execute(
          sql("""
          update {table} set record = {erased}, row_values = null, reason = 'the row of a forgotten member'
          where target_id = {id} and (row_key in (select natural_key from {texts}) or {mentions})
          """)
              .with("table", table)
              .with("erased", literal(Ledger.ERASED))
              .with("id", literal(target.id()))
              .with("texts", texts)
              .with(
                  "mentions",
                  mentions(
                      table,
                      "record",
                      "kind = 'unreadable' and not starts_with(record, '{')",
                      keys))
              .text());
    }
    eraseDecisions(
        texts,
        mentions(TableName.etl("decisions"), "record", "not starts_with(record, '{')", keys));
    String isItsKey = " and row_key in (select natural_key from " + texts + ")";
    for (TableName table : Journal.copiesOf(database, Ledger.ERROR_EVENTS.name())) {
      database.execute(
          "update "
              + table
              + " set record = ? where screen_key in (select screen_key from etl.screens where"
              + " target_id = ?)"
              + isItsKey,
          Ledger.ERASED,
          target.id());
    }
    for (TableName table : Journal.copiesOf(database, Ledger.VARIANTS.name())) {
      database.execute(
          "update " + table + " set record = ? where target_id = ?" + isItsKey,
          Ledger.ERASED,
          target.id());
    }
    for (String column : List.of("error", "question")) {
      database.execute(
          "update etl.loads set "
              + column
              + " = ? where "
              + mentions(
                  TableName.etl("loads"),
                  column,
                  "strpos(" + column + ", " + literal(dimension.table()) + ") > 0",
                  keys),
          Ledger.ERASED);
    }
    for (String value : values) {
      database.execute(
          "update etl.checks set breakdown = replace(breakdown, ?, ?) where strpos(breakdown, ?) >"
              + " 0",
          value,
          Ledger.ERASED,
          value);
      database.execute(
          "update etl.load_notes set note = replace(note, ?, ?) where strpos(note, ?) > 0",
          value,
          Ledger.ERASED,
          value);
    }
  }

  /**
   * The values of its rows that never reached the dimension, which mail and notes may still quote.
   */
  private Set<String> quotedValues(Rows texts, List<String> keys) {
    List<String> records =
        new ArrayList<>(
            database.texts(
                "select record from etl.quarantined_rows where target_id = "
                    + literal(target.id())
                    + " and row_key in (select natural_key from "
                    + texts
                    + ")"));
    List<List<String>> parts = keys.stream().map(this::asQuoted).toList();
    for (String column : List.of("error", "question")) {
      database
          .texts(
              "select "
                  + column
                  + " from etl.loads where strpos("
                  + column
                  + ", "
                  + literal(dimension.table())
                  + ") > 0")
          .stream()
          .flatMap(String::lines)
          .filter(line ->
              parts.stream()
                  .anyMatch(key ->
                      key.stream()
                          .allMatch(
                              part -> valuesIn(line).stream().anyMatch(part::equalsIgnoreCase))))
          .forEach(records::add);
    }
    return records.stream()
        .flatMap(record -> valuesIn(record).stream())
        .filter(value -> value.length() > 3 && parts.stream().noneMatch(key -> key.contains(value)))
        .collect(toSet());
  }

  /** A message may have cut the record short, so it cannot be parsed. */
  private static List<String> valuesIn(String record) {
    return JSON_VALUE.matcher(record).results().map(value -> value.group(1)).toList();
  }

  /** The parts of a key that a row of its source has. That does not name its system. */
  private List<String> asQuoted(String key) {
    List<String> parts = List.of(key.split("\u001f", -1));
    return dimension.hasSystems() ? List.of(parts.get(parts.size() - 1).split(", ", -1)) : parts;
  }

  /**
   * True of the rows that meet a condition, and have each part of one of some keys as a word in a
   * column.
   */
  private String mentions(TableName table, String column, String condition, List<String> keys) {
    Rows found =
        database.work(
            "mentions",
            sql("select distinct text from {texts} t where {mentions}")
                .with(
                    "texts",
                    database.fetch(
                        "(select "
                            + column
                            + " as text from "
                            + table
                            + " where "
                            + condition
                            + ")"))
                .with(
                    "mentions",
                    anyOf(
                        keys,
                        key ->
                            allOf(
                                asQuoted(key),
                                part ->
                                    "regexp_matches(text, '(^|[^\\pL\\pN])0*' || regexp_escape("
                                        + literal(part)
                                        + ") || '($|[^\\pL\\pN])', 'i')")))
                .text());
    return "(" + condition + " and " + column + " in (select text from " + found + "))";
  }

  /**
   * A member that was filled in stays, with no attributes. A decision about a row cannot outlive
   * the record that it knows the row by.
   */
  private void eraseDecisions(Rows texts, String isMentioned) {
    Function<String, String> isMember =
        column ->
            Spellings.among(
                database,
                "etl.decisions",
                dimension,
                IntStream.range(0, dimension.key().size())
                    .mapToObj(i -> Sql.partOf(column, i))
                    .toList(),
                texts);
    database.execute(
        sql("""
        update etl.decisions set attributes = null, reason = {erased}, withdrawn_because = case when withdrawn_at is not null or record is not null then {erased} end,
          record = case when record is not null then {erased} end, problem = null, source_values = null, row_values = null,
          withdrawn_by = case when record is null then withdrawn_by else coalesce(withdrawn_by, 'forget') end,
          withdrawn_at = case when record is null then withdrawn_at else coalesce(withdrawn_at, {now}) end,
          subject = case when record is null and scope <> '' then {erased} else subject end, key_text = case when record is null and scope <> '' then null else key_text end
        where target_id = {id} and ({member} or {key} or {mentioned})
        """)
            .with("erased", literal(Ledger.ERASED))
            .with("now", timestamp(Instant.now()))
            .with("id", literal(target.id()))
            .with("member", isMember.apply("member_key"))
            .with("key", isMember.apply("key_text"))
            .with("mentioned", isMentioned)
            .text());
  }
}

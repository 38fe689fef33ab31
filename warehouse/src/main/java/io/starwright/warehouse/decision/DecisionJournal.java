package io.starwright.warehouse.decision;

import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.warehouse.audit.StoredTarget;
import io.starwright.warehouse.input.Field;
import io.starwright.warehouse.ledger.Action;
import io.starwright.warehouse.ledger.Findings;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** Writes {@code etl.decisions}. The caller holds the transaction. */
final class DecisionJournal {
  /**
   * A decision that is about to be recorded.
   *
   * @param scope the key set of a missing key, or the feed of a row
   * @param subject what people call the key or the row
   * @param keyText the missing key, or the row's
   * @param memberKey the key of the member that is filled in, mapped to or described by a corrected
   *     row
   * @param attributes those that are filled in, by the original name of each column; or what was
   *     changed of a row
   */
  record Entry(
      String scope,
      Action action,
      String subject,
      @Nullable String keyText,
      @Nullable String memberKey,
      Map<String, String> attributes,
      @Nullable Instant waitsUntil,
      @Nullable Quotation row,
      String reason) {}

  /**
   * A quarantined row, as a decision recognizes it.
   *
   * @param source its file, where an equal row in another file is another row
   * @param sourceValues those of its record, by the name of their source column
   * @param corrected the plain text of the values that take their place, by each field's {@link
   *     Field#valueKeys key}
   */
  record Quotation(
      String record,
      @Nullable String source,
      String kind,
      String problem,
      Map<String, @Nullable String> sourceValues,
      Map<String, @Nullable String> corrected) {}

  private static final JsonMapper JSON = new JsonMapper();
  private final Database database;

  DecisionJournal(Database database) {
    this.database = database;
  }

  /**
   * Records decisions that were made together. Each ends any earlier one to accept or wait for its
   * key.
   */
  Receipt add(StoredTarget target, List<Entry> entries, Signature signature) {
    long first = database.number("select max(decision_id) from etl.decisions") + 1;
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (Entry entry : entries) {
      Optional<Quotation> row = Optional.ofNullable(entry.row());
      rows.add(
          Arrays.asList(
              first + rows.size(),
              entry.scope(),
              entry.action().word(),
              entry.subject(),
              entry.keyText(),
              entry.memberKey(),
              entry.attributes().isEmpty() ? null : JSON.writeValueAsString(entry.attributes()),
              entry.waitsUntil(),
              row.map(Quotation::record).orElse(null),
              row.map(Quotation::source).orElse(null),
              row.map(Quotation::kind).orElse(null),
              row.map(Quotation::problem).orElse(null),
              row.map(known -> String.join("\u001f", known.sourceValues().keySet())).orElse(null),
              row.map(known -> JSON.writeValueAsString(known.sourceValues())).orElse(null),
              row.map(known -> JSON.writeValueAsString(known.corrected())).orElse(null),
              entry.reason().isBlank() ? signature.reason().strip() : entry.reason().strip()));
    }
    Rows added =
        database.upload(
            "decisions",
            SqlColumn.parse(
                """
                decision_id bigint, scope varchar, action varchar, subject varchar, key_text varchar, member_key varchar, attributes varchar,
                waits_until timestamp, record varchar, source varchar, kind varchar, problem varchar,
                source_columns varchar, source_values varchar, row_values varchar, reason varchar
                """),
            rows);
    Instant now = Instant.now();
    database.execute(
        sql("""
        update etl.decisions d set withdrawn_at = ?, withdrawn_by = ?, withdrawn_because = 'A later decision took its place.'
        where withdrawn_at is null and target_id = ? and action in ('accept', 'wait')
          and exists (select 1 from {added} a where a.record is null and a.scope = d.scope and a.key_text = d.key_text)
        """)
            .with("added", added)
            .text(),
        now,
        signature.by(),
        target.id());
    database.execute(
        sql("""
        insert into etl.decisions ({columns}, batch_id, target_id, target, decided_by, decided_at, after_order)
        select *, {first} as batch_id, ? as target_id, ? as target, ? as decided_by, cast(? as timestamp) as decided_at,
               (select max(published_order) from etl.loads) as after_order
        from {added}
        """)
            .with("first", first)
            .with("columns", names(SqlColumn.namesOf(database.describe("select * from " + added))))
            .with("added", added)
            .text(),
        target.id(),
        target.table().name(),
        signature.by(),
        now);
    return new Receipt(first, entries.size(), null, new Findings(), false);
  }

  /**
   * Withdraws the standing decisions that meet a condition, and returns how many they were.
   *
   * @throws LoadFailure if there is none
   */
  long withdraw(String condition, Signature signature) {
    long count =
        database.execute(
            "update etl.decisions set withdrawn_at = ?, withdrawn_by = ?, withdrawn_because = ?"
                + " where withdrawn_at is null and "
                + condition,
            Instant.now(),
            signature.by(),
            signature.reason().strip());
    if (count == 0) {
      throw new LoadFailure("There is no such decision, or it has been withdrawn already.");
    }
    return count;
  }
}

package io.starwright.warehouse.decision;

import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.within;
import static io.starwright.warehouse.sql.Sql.without;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.starwright.config.model.Project;
import io.starwright.warehouse.audit.StoredTarget;
import io.starwright.warehouse.input.EnteredValues;
import io.starwright.warehouse.input.Feed;
import io.starwright.warehouse.input.Field;
import io.starwright.warehouse.ledger.Action;
import io.starwright.warehouse.ledger.Ledger;
import io.starwright.warehouse.overview.QuarantinedRow;
import io.starwright.warehouse.overview.Sheet;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Checks what an operator says about a table's quarantined rows, and turns it into entries of the
 * journal.
 */
final class RowRulings {
  private final Database database;
  private final Project model;
  private final StoredTarget target;
  private final Refusals refusals = new Refusals();
  private final Map<String, Feed> feeds = new HashMap<>();

  RowRulings(Database database, Project model, StoredTarget target) {
    this.database = database;
    this.model = model;
    this.target = target;
    Feed.allOf(model).stream()
        .filter(feed -> feed.table().equals(target.table().name()))
        .forEach(feed -> feeds.put(feed.name(), feed));
  }

  /**
   * The entries for some rows, named as the quarantine's list names them.
   *
   * @throws LoadFailure with all that is wrong with them
   */
  List<DecisionJournal.Entry> entries(List<String> names, RowRuling ruling) {
    Rows wanted =
        database.upload(
            "wanted", SqlColumn.parse("entry varchar"), names.stream().map(List::of).toList());
    List<QuarantinedRow> rows = open(within(ours(), wanted, List.of("entry")));
    Set<String> found = rows.stream().map(QuarantinedRow::entry).collect(toSet());
    names.stream()
        .filter(name -> !found.contains(name))
        .forEach(
            name ->
                refusals.add(
                    "", "the quarantine of " + target.table().name() + " has no open row " + name));

    List<DecisionJournal.Entry> entries = new ArrayList<>();
    if (ruling instanceof RowRuling.Correct correction) {
      rows.stream()
          .collect(groupingBy(row -> List.of(row.input(), row.isTyped())))
          .values()
          .forEach(alike -> entries.addAll(corrections(alike, correction.values())));
      // To choose one of some duplicates is to give the others up, or they would quarrel again at
      // the next reading.
      String rivals =
          within(
              "(select * from " + ours() + " q where kind = 'duplicate')",
              within(ours(), wanted, List.of("entry")),
              List.of("input", "rivalry"));
      open(without(rivals, wanted, List.of("entry")))
          .forEach(row -> entries.add(entry(row, Action.DISCARD, null, Map.of())));
    } else {
      rows.forEach(row -> entries.add(entry(row, Action.DISCARD, null, Map.of())));
    }
    refusals.throwIfAny();
    // One decision covers all the rows that are equal.
    Set<List<@Nullable String>> covered = new HashSet<>();
    return entries.stream()
        .filter(
            entry ->
                covered.add(
                    Arrays.asList(
                        entry.scope(), requireNonNull(entry.row()).record(), entry.row().source())))
        .toList();
  }

  private String ours() {
    return "(select * from "
        + Sheet.QUARANTINE.fromLedger()
        + " q where target = "
        + literal(target.table().name())
        + ")";
  }

  private List<QuarantinedRow> open(String rows) {
    return database.list(
        "select * from " + rows + " r order by load_id, source, line", QuarantinedRow::read);
  }

  private DecisionJournal.Entry entry(
      QuarantinedRow row, Action action, @Nullable String memberKey, Map<String, String> values) {
    Feed feed = feeds.get(row.input());
    boolean fileMatters = feed == null || feed.reading() == Feed.Reading.APPENDED;
    return new DecisionJournal.Entry(
        row.input(),
        action,
        row.place(),
        row.rowKey(),
        memberKey,
        values,
        null,
        new DecisionJournal.Quotation(
            row.record(), fileMatters ? row.source() : null, row.kind(), row.reason()),
        "");
  }

  private List<DecisionJournal.Entry> corrections(
      List<QuarantinedRow> rows, Map<String, String> edits) {
    Feed feed = feeds.get(rows.get(0).input());
    if (feed == null || !rows.stream().allMatch(QuarantinedRow::isCorrectable)) {
      refusals.add(
          "",
          "control totals and the rows of forgotten members can only be mended in their source, or"
              + " discarded");
      return List.of();
    }
    Set<String> labels = feed.recordedFields().keySet();
    edits.keySet().stream()
        .filter(name -> !labels.contains(name))
        .forEach(
            name ->
                refusals.add(
                    "",
                    "the row has no value '" + name + "'. It has: " + String.join(", ", labels)));
    List<Map<String, String>> entered = rows.stream().map(row -> row.values(feed)).toList();
    entered.forEach(values -> values.putAll(edits));
    List<EnteredValues.Row> read =
        EnteredValues.read(
            database,
            model,
            feed,
            entered,
            rows.get(0).isTyped()
                ? EnteredValues.Spelling.PLAIN
                : EnteredValues.Spelling.AS_IN_SOURCE);
    List<DecisionJournal.Entry> entries = new ArrayList<>();
    for (int i = 0; i < rows.size(); i++) {
      Map<String, String> values = read.get(i).values();
      Optional<String> emptyPart =
          feed.sourceFields().stream()
              .filter(
                  field -> feed.key().contains(field.name()) && !values.containsKey(field.name()))
              .map(Field::label)
              .findFirst();
      if (read.get(i).problem() != null || emptyPart.isPresent() || values.isEmpty()) {
        refusals.add(
            rows.get(i).place(),
            requireNonNullElse(
                read.get(i).problem(),
                emptyPart.map(part -> part + ": the key is empty").orElse("the row has no value")));
      } else {
        entries.add(
            entry(
                rows.get(i),
                Action.CORRECT,
                feed.key().stream()
                    .map(part -> values.getOrDefault(part, ""))
                    .collect(joining("\u001f")),
                values));
      }
    }
    return entries;
  }

  /**
   * After publishing: fails if a corrected row is back in quarantine, unless it only waits there.
   */
  void requireLoaded(Receipt receipt) {
    open(sql("""
    (select * from {ours} q where kind not in {waiting} and (load_id = {load} or exists (
       select 1 from etl.decisions d where d.batch_id = {batch} and d.action = 'correct' and d.scope = q.input and d.record = q.record
         and coalesce(d.source, q.source) = q.source)))
    """)
            .with("ours", ours())
            .with("waiting", Ledger.WAITING_KINDS)
            .with("load", requireNonNullElse(receipt.loadId(), 0))
            .with("batch", receipt.firstId())
            .text())
        .forEach(row -> refusals.add(row.place(), row.reason()));
    refusals.throwIfAny();
  }
}

package io.starwright.warehouse.decision;

import static io.starwright.warehouse.sql.Sql.concat;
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
import io.starwright.warehouse.input.Feeds;
import io.starwright.warehouse.input.Field;
import io.starwright.warehouse.ledger.Action;
import io.starwright.warehouse.ledger.Ledger;
import io.starwright.warehouse.overview.QuarantinedRow;
import io.starwright.warehouse.overview.Sheet;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.Zones;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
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
    Feeds.allOf(model).stream()
        .filter(feed -> feed.table().equals(target.table().name()))
        .forEach(feed -> feeds.put(feed.name(), feed));
  }

  /**
   * The entries for some rows, named as the quarantine's list names them.
   *
   * @throws LoadFailure with all that is wrong with them
   */
  List<DecisionJournal.Entry> entries(List<String> names, RowRuling ruling) {
    Rows wanted = named(names);
    List<QuarantinedRow> rows = open(within(ours(), wanted, List.of("entry")));
    Set<String> found = rows.stream().map(QuarantinedRow::entry).collect(toSet());
    names.stream()
        .filter(name -> !found.contains(name))
        .forEach(name ->
            refusals.add(
                "", "the quarantine of " + target.table().name() + " has no open row " + name));

    List<DecisionJournal.Entry> entries = new ArrayList<>();
    if (ruling instanceof RowRuling.Correct correction) {
      List<String> chosen = new ArrayList<>();
      rows.stream()
          .collect(groupingBy(QuarantinedRow::input))
          .values()
          .forEach(alike -> entries.addAll(corrections(alike, correction.values(), chosen)));
      // To choose one of some duplicates is to give the others up, or they would quarrel again at
      // the next reading.
      String duplicates = "(select * from " + ours() + " q where kind = 'duplicate')";
      String rivals =
          within(
              duplicates,
              within(duplicates, named(chosen), List.of("entry")),
              List.of("input", "rivalry"));
      open(without(rivals, wanted, List.of("entry"))).forEach(row -> entries.add(discarding(row)));
      // An approval is of a member, with all the history that it has brought.
      String unapproved = "(select * from " + ours() + " q where kind = 'unapproved')";
      List<QuarantinedRow> further =
          open(
              without(
                  within(
                      unapproved, within(unapproved, wanted, List.of("entry")), List.of("row_key")),
                  wanted,
                  List.of("entry")));
      if (!further.isEmpty()) {
        entries.addAll(corrections(further, Map.of(), new ArrayList<>()));
      }
    } else {
      rows.forEach(row -> entries.add(discarding(row)));
    }
    refusals.throwIfAny();
    // One decision covers all the rows that are equal.
    Set<List<@Nullable String>> covered = new HashSet<>();
    return entries.stream()
        .filter(entry ->
            covered.add(
                Arrays.asList(
                    entry.scope(), requireNonNull(entry.row()).record(), entry.row().source())))
        .toList();
  }

  private Rows named(List<String> entries) {
    return database.upload(
        "wanted", SqlColumn.parse("entry varchar"), entries.stream().map(List::of).toList());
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

  private DecisionJournal.Entry discarding(QuarantinedRow row) {
    return new DecisionJournal.Entry(
        row.input(),
        Action.DISCARD,
        row.place(),
        row.rowKey(),
        null,
        Map.of(),
        null,
        quotation(row, Map.of()),
        "");
  }

  private DecisionJournal.Quotation quotation(
      QuarantinedRow row, Map<String, @Nullable String> corrected) {
    Feed feed = feeds.get(row.input());
    Map<String, String> recorded = row.values();
    Map<String, @Nullable String> bySourceName = new TreeMap<>();
    for (Field field : feed == null ? List.<Field>of() : feed.sourceFields()) {
      if (recorded.containsKey(field.label())) {
        bySourceName.putIfAbsent(
            field.sourceNames().get(0),
            recorded.get(field.label()).isEmpty() ? null : recorded.get(field.label()));
      }
    }
    // What is left of a record from an earlier model could fit many rows.
    return new DecisionJournal.Quotation(
        row.record(),
        feed == null || feed.reading() == Feed.Reading.APPENDED ? row.source() : null,
        row.kind(),
        row.reason(),
        feed != null && feed.recordedFields().keySet().containsAll(recorded.keySet())
            ? bySourceName
            : Map.of(),
        corrected);
  }

  /** Notes in {@code chosen} the entries that keep their key and their time. */
  private List<DecisionJournal.Entry> corrections(
      List<QuarantinedRow> rows, Map<String, String> given, List<String> chosen) {
    Feed feed = feeds.get(rows.get(0).input());
    if (feed == null || !rows.stream().allMatch(QuarantinedRow::isCorrectable)) {
      refusals.add(
          "",
          "control totals and the rows of forgotten members can only be mended in their source, or"
              + " discarded");
      return List.of();
    }
    Set<String> labels = feed.recordedFields().keySet();
    given.keySet().stream()
        .filter(name -> !labels.contains(name))
        .forEach(name ->
            refusals.add(
                "", "the row has no value '" + name + "'. It has: " + String.join(", ", labels)));
    refuseOutdated(feed, rows);
    List<Map<String, String>> edits = rows.stream().map(row -> edits(feed, row, given)).toList();
    List<EnteredValues.Row> read =
        EnteredValues.read(database, model, feed, edits, EnteredValues.Spelling.UNKNOWN_MARK);
    List<DecisionJournal.Entry> entries = new ArrayList<>();
    for (int i = 0; i < rows.size(); i++) {
      QuarantinedRow row = rows.get(i);
      Map<String, String> edited = edits.get(i);
      Map<String, String> values = new HashMap<>(row.typedValues(feed));
      feed.sourceFields().stream()
          .filter(field -> edited.containsKey(field.label()))
          .forEach(field -> values.remove(field.name()));
      values.putAll(read.get(i).values());
      Optional.ofNullable(read.get(i).problem())
          .or(() -> objection(feed, row, edited, values))
          .ifPresentOrElse(
              problem -> refusals.add(row.place(), problem),
              () -> entries.add(correcting(feed, row, edited, values)));
      Map<String, String> before = row.typedValues(feed);
      if (concat(feed.key(), List.of(Field.CHANGED_AT)).stream()
          .allMatch(name -> Objects.equals(before.get(name), values.get(name)))) {
        chosen.add(row.entry());
      }
    }
    return List.copyOf(entries);
  }

  /**
   * The texts to read: those that the operator has changed, and those that could not be read
   * before. The others keep the value that they got among the rest of their file, which alone could
   * tell whether 1.234 is over a thousand.
   */
  private static Map<String, String> edits(
      Feed feed, QuarantinedRow row, Map<String, String> given) {
    Map<String, String> shown = row.values(feed);
    Map<String, String> typed = row.typedValues(feed);
    Map<String, String> edits = new LinkedHashMap<>();
    for (Field field : feed.sourceFields()) {
      String before = requireNonNull(shown.get(field.label()));
      // A browser sends every line break as CR LF.
      String after = given.getOrDefault(field.label(), before).strip();
      if (!after.replace("\r", "").equals(before.replace("\r", ""))
          || (!before.isEmpty() && !typed.containsKey(field.name()))) {
        edits.put(field.label(), after);
      }
    }
    return edits;
  }

  private static Optional<String> objection(
      Feed feed, QuarantinedRow row, Map<String, String> edits, Map<String, String> values) {
    if (row.waits() && edits.isEmpty()) {
      return Optional.of(
          "it loads by itself when its member or its time comes, so there is nothing to replay");
    }
    return feed.sourceFields().stream()
        .filter(field -> feed.key().contains(field.name()) && !values.containsKey(field.name()))
        .findFirst()
        .map(field -> field.label() + ": the key is empty")
        .or(() -> Optional.of("the row has no value").filter(empty -> values.isEmpty()));
  }

  private DecisionJournal.Entry correcting(
      Feed feed, QuarantinedRow row, Map<String, String> edits, Map<String, String> values) {
    Map<String, @Nullable String> corrected = new LinkedHashMap<>();
    feed.sourceFields()
        .forEach(
            field -> corrected.putIfAbsent(field.valueKeys().get(0), values.get(field.name())));
    return new DecisionJournal.Entry(
        row.input(),
        Action.CORRECT,
        row.place(),
        row.rowKey(),
        feed.key().stream().map(part -> values.getOrDefault(part, "")).collect(joining("\u001f")),
        edits,
        null,
        quotation(row, corrected),
        "");
  }

  /** Where an extract is the whole truth, a row that the newest one lacks has been deleted. */
  private void refuseOutdated(Feed feed, List<QuarantinedRow> rows) {
    boolean isWhole = feed.reading() == Feed.Reading.WHOLE;
    if (isWhole || feed.hasCompleteFiles()) {
      open(sql("""
      (select * from {rows} q where exists (
         select 1 from etl.files f join etl.loads l on l.load_id = f.load_id
         where f.target_id = {target} and f.input = q.input and l.kind = 'run' and f.load_id > q.last_load_id and ({whole} or f.name = q.source)
                  and {sameDay}))
      """)
              .with(
                  "rows",
                  within(
                      ours(),
                      named(rows.stream().map(QuarantinedRow::entry).toList()),
                      List.of("entry")))
              .with("target", literal(target.id()))
              .with("whole", isWhole)
              .with("sameDay", feed.dayThatTellsRowsApart().isPresent() ? isSameDay() : "true")
              .text())
          .forEach(row ->
              refusals.add(
                  row.place(),
                  "the source has since sent an extract without this row, so it can only be"
                      + " discarded"));
    }
  }

  /** The snapshot of another day takes back no row of this one. */
  private String isSameDay() {
    return sql("cast({later} as date) = (select cast({own} as date) from etl.loads o where"
            + " o.load_id = q.last_load_id)")
        .with("later", Zones.ANYWHERE.toLocal("l.as_of", model.timezone()))
        .with("own", Zones.ANYWHERE.toLocal("o.as_of", model.timezone()))
        .text();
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

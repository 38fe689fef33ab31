package io.starwright.warehouse.overview;

import static io.starwright.warehouse.sql.Sql.allOf;
import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.timestamp;
import static java.util.stream.Collectors.joining;

import io.starwright.config.model.Dimension;
import io.starwright.config.model.Project;
import io.starwright.warehouse.change.TableVersion;
import io.starwright.warehouse.ledger.Findings;
import io.starwright.warehouse.ledger.Ledger;
import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.sql.Database;
import java.time.Instant;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers operators' questions from the {@link Sheet}s. */
public final class Overview {
  private static final int MOST_DETAILS = 500;
  private static final int MOST_VARIANTS = 12;

  private final Database database;
  private final Project project;
  private final Function<Sheet, String> sheets;

  public Overview(Database database, Project project, Function<Sheet, String> sheets) {
    this.database = database;
    this.project = project;
    this.sheets = sheets;
  }

  private String where(Sheet sheet, String condition) {
    return database.fetch("(select * from " + sheets.apply(sheet) + " s where " + condition + ")");
  }

  /** Loads, newest first. Those that only publish decisions are left out. */
  public Slice.Of<LoadSummary> loads(Load.@Nullable Status status, Slice slice) {
    return slice.read(
        database,
        where(
            Sheet.LOADS,
            "kind <> 'decision'"
                + (status == null ? "" : " and status = " + literal(status.word()))),
        "concat_ws(' ', load_id, kind, started_by, error)",
        Map.of(),
        "load_id desc",
        LoadSummary::read);
  }

  public Optional<LoadSummary> load(int id) {
    return database
        .list("select * from " + where(Sheet.LOADS, "load_id = " + id) + " l", LoadSummary::read)
        .stream()
        .findFirst();
  }

  public Map<Load.Status, Long> loadsByStatus() {
    Map<Load.Status, Long> counts = new EnumMap<>(Load.Status.class);
    Stream.of(Load.Status.values())
        .forEach(status -> counts.put(status, loads(status, Slice.first(0, "")).total()));
    return counts;
  }

  /** The newest published load that read any source. */
  public Optional<LoadSummary> newestRun() {
    return newestRun("true");
  }

  /** The newest published load that read the sources of some tables, or of all if none is named. */
  public Optional<LoadSummary> newestRun(Set<String> tables) {
    String covers =
        tables.isEmpty()
            ? "false"
            : allOf(
                tables,
                table ->
                    "list_contains(string_split(options, chr(10)), "
                        + literal("table " + table)
                        + ")");
    return newestRun("(not contains(options, 'table ') or " + covers + ")");
  }

  private Optional<LoadSummary> newestRun(String condition) {
    return database
        .list(
            "select * from "
                + where(Sheet.LOADS, "kind = 'run' and status = 'published' and " + condition)
                + " l order by load_id desc limit 1",
            LoadSummary::read)
        .stream()
        .findFirst();
  }

  public LoadDetails details(int id) {
    Function<Sheet, String> of =
        sheet -> "select * from " + where(sheet, "load_id = " + id) + " r order by ";
    Findings findings = Findings.ofCounts(database, where(Sheet.COUNTS, "load_id = " + id));
    for (Findings.Note note :
        database.list(
            of.apply(Sheet.NOTES) + "position",
            row -> new Findings.Note(row.getString("note"), row.getBoolean("is_warning")))) {
      findings.add(note);
    }
    return new LoadDetails(
        findings,
        database.list(
            of.apply(Sheet.CHECKS) + "passed, position limit " + MOST_DETAILS,
            row ->
                new LoadDetails.Check(
                    row.getString("target"),
                    row.getString("name"),
                    row.getString("breakdown"),
                    row.getBigDecimal("expected").stripTrailingZeros(),
                    row.getBigDecimal("actual").stripTrailingZeros(),
                    row.getBoolean("passed"))),
        database.list(
            "select * from "
                + where(Sheet.SCREENS, "events > 0 and load_id = " + id)
                + " r order by target, screen",
            row ->
                new LoadDetails.ScreenCount(
                    id,
                    row.getString("target"),
                    row.getString("screen"),
                    row.getString("action"),
                    row.getLong("events"))),
        database.list(
            of.apply(Sheet.FILES) + "source_table, name limit " + MOST_DETAILS,
            row ->
                new LoadDetails.FileRead(
                    row.getString("source_table"), row.getString("name"), row.getLong("bytes"))));
  }

  /** The version that each table of the star is at. */
  public List<TableVersion> versions() {
    return database.list(
        "select * from " + sheets.apply(Sheet.VERSIONS) + " v order by table_name",
        TableVersion::read);
  }

  /** Each fact and dimension of the model, in its order. */
  public List<Freshness> freshness() {
    Map<String, Freshness> known = new HashMap<>();
    database
        .list(
            sql("""
            select f.*, (select sum(rows) from {counts} c where c.load_id = f.last_load_id and c.target = f.target and measure in ('added', 'corrected')) as written
            from {freshness} f where last_load_id is not null
            """)
                .with("counts", sheets.apply(Sheet.COUNTS))
                .with("freshness", sheets.apply(Sheet.FRESHNESS))
                .text(),
            row ->
                new Freshness(
                    row.getString("target"),
                    new Freshness.Delivered(
                        row.getInt("last_load_id"),
                        Database.instant(row, "last_as_of"),
                        Database.instant(row, "loaded_at"),
                        row.getLong("written")),
                    Database.instantOrNull(row, "stale_at")))
        .forEach(table -> known.put(table.table(), table));
    return project.loadedTables().stream()
        .map(table -> known.getOrDefault(table, new Freshness(table, null, null)))
        .toList();
  }

  /** The missing keys, each with its {@code due_at} and its {@code state} now. */
  private String missingNow(String condition) {
    return sql("""
    (select *, case when status = 'accepted' then 'accepted' when due_at <= {now} then 'open' when waits_until > {now} then 'waiting' else 'expected' end as state
     from (select *, greatest(missing_since + to_seconds(case dimension {grace} else 0 end), waits_until) as due_at from {missing} m) timed)
    """)
        .with("now", timestamp(Instant.now()))
        .with(
            "grace",
            concat(
                    List.of("when '' then 0"),
                    project.dimensions().stream()
                        .map(dimension ->
                            "when "
                                + literal(dimension.name())
                                + " then "
                                + dimension.grace().toSeconds())
                        .toList())
                .stream()
                .collect(joining(" ")))
        .with("missing", where(Sheet.MISSING, condition))
        .text();
  }

  /** A dimension's missing keys: by default, those with the most rows first. */
  public Slice.Of<MissingKey> missing(
      String dimension, MissingKey.@Nullable State state, Slice slice) {
    return slice.read(
        database,
        "(select * from "
            + missingNow("dimension = " + literal(dimension))
            + " m where "
            + (state == null ? "true" : "state = " + literal(state.word()))
            + ")",
        "natural_key",
        Map.of(
            "key",
            "natural_key",
            "rows",
            "row_count",
            "amount",
            "amount",
            "since",
            "missing_since"),
        "row_count desc, natural_key, ref",
        MissingKey::read);
  }

  public Optional<MissingKey> missing(String dimension, String ref) {
    return database
        .list(
            "select * from "
                + missingNow("dimension = " + literal(dimension) + " and ref = " + literal(ref))
                + " m",
            MissingKey::read)
        .stream()
        .findFirst();
  }

  public Map<MissingKey.State, Long> missingByState(String dimension) {
    Map<MissingKey.State, Long> counts = new EnumMap<>(MissingKey.State.class);
    Stream.of(MissingKey.State.values()).forEach(state -> counts.put(state, 0L));
    database
        .list(
            "select upper(state), count(*) from "
                + missingNow("dimension = " + literal(dimension))
                + " m group by 1",
            row -> Map.entry(MissingKey.State.valueOf(row.getString(1)), row.getLong(2)))
        .forEach(count -> counts.put(count.getKey(), count.getValue()));
    return counts;
  }

  /**
   * A table's open quarantine: the rows that need a person before those that wait, and the newest
   * first.
   */
  public Slice.Of<QuarantinedRow> quarantine(String table, Slice slice) {
    return slice.read(
        database,
        where(Sheet.QUARANTINE, "target = " + literal(table)),
        "concat_ws(' ', source, reason, record)",
        Map.of("place", "(source, line)", "reason", "reason", "load", "load_id"),
        "kind in " + Ledger.WAITING_KINDS + ", load_id desc, source, line, entry",
        QuarantinedRow::read);
  }

  public Optional<QuarantinedRow> quarantined(String table, String entry) {
    return database
        .list(
            "select * from "
                + where(
                    Sheet.QUARANTINE,
                    "target = " + literal(table) + " and entry = " + literal(entry))
                + " q",
            QuarantinedRow::read)
        .stream()
        .findFirst();
  }

  /** The first few of the duplicates that an open entry is one of. */
  public List<QuarantinedRow> variantsOf(QuarantinedRow row) {
    String duplicates =
        "kind = 'duplicate' and target = "
            + literal(row.table())
            + " and input = "
            + literal(row.input());
    return database.list(
        sql("select * from {rows} q where rivalry in (select rivalry from {rows} r where entry = ?)"
                + " order by entry <> ?, line limit {most}")
            .with("rows", where(Sheet.QUARANTINE, duplicates))
            .with("most", MOST_VARIANTS)
            .text(),
        QuarantinedRow::read,
        row.entry(),
        row.entry());
  }

  /** A dimension's doubtful pairs, the likeliest first. */
  public Slice.Of<DoubtfulPair> doubts(String dimension, Slice slice) {
    return slice.read(
        database,
        where(Sheet.DOUBTS, "dimension = " + literal(dimension)),
        "concat_ws(' ', left_key, right_key, left_record, right_record)",
        Map.of(),
        "score desc, left_key, right_key",
        DoubtfulPair::read);
  }

  public List<TableQuality> quality() {
    return TableQuality.readAll(database, project, sheets);
  }

  /** Decisions, newest first. */
  public Slice.Of<RecordedDecision> decisions(Slice slice) {
    return slice.read(
        database,
        where(Sheet.DECISIONS, "true"),
        "concat_ws(' ', target, action, subject, member_key, decided_by, reason)",
        Map.of(),
        "decision_id desc",
        row -> RecordedDecision.read(row, project));
  }

  /** The decisions that name a member, by the text of its natural key. */
  public List<RecordedDecision> decisionsAbout(Dimension dimension, String naturalKey) {
    return database.list(
        "select * from "
            + sheets.apply(Sheet.DECISIONS)
            + " d where target = ? and ? in (subject, replace(member_key, chr(31), ', ')) order by"
            + " decision_id desc limit "
            + MOST_DETAILS,
        row -> RecordedDecision.read(row, project),
        dimension.table(),
        naturalKey);
  }

  /**
   * All work for people, and the lists that hold nothing for them just now. A waiting load comes
   * first.
   */
  public List<Backlog> backlog() {
    return database.list(
        sql("""
        select 0 as kind, cast(load_id as varchar) as subject, 1 as items, 0 as row_count, null as amount, 0 as resting, started_at as since, null as matured
        from {waiting} l
        union all
        select 1, dimension, count(*) filter (where state = 'open'), sum(row_count) filter (where state = 'open'), sum(amount) filter (where state = 'open'),
               count(*) filter (where state <> 'open'), min(due_at) filter (where state = 'open'), max(due_at) filter (where state = 'open' and due_at > missing_since)
        from {missing} m group by dimension
        union all
        select 2, target, count(*) filter (where kind not in {waits}), 0, null, count(*) filter (where kind in {waits}), min(since) filter (where kind not in {waits}), null
        from {quarantine} q group by target
            union all
            select 3, dimension, count(*), 0, null, 0, min(since), null from {doubts} d group by dimension
        order by 1, 2
        """)
            .with("waiting", where(Sheet.LOADS, "status = 'waiting'"))
            .with("missing", missingNow("true"))
            .with(
                "doubts",
                database.fetch(
                    "(select dimension, since from " + sheets.apply(Sheet.DOUBTS) + " d)"))
            .with(
                "quarantine",
                database.fetch(
                    "(select target, kind, since from " + sheets.apply(Sheet.QUARANTINE) + " q)"))
            .with("waits", Ledger.WAITING_KINDS)
            .text(),
        row ->
            new Backlog(
                List.of(Backlog.Kind.values()).get(row.getInt("kind")),
                row.getString("subject"),
                row.getLong("items"),
                row.getLong("row_count"),
                row.getBigDecimal("amount"),
                row.getLong("resting"),
                Database.instantOrNull(row, "since"),
                Database.instantOrNull(row, "matured")));
  }
}

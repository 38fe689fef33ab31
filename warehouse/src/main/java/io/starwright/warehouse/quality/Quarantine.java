package io.starwright.warehouse.quality;

import static io.starwright.warehouse.sql.Sql.anyOf;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.config.model.Input;
import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.input.Extract;
import io.starwright.warehouse.input.Feed;
import io.starwright.warehouse.ledger.Checksums;
import io.starwright.warehouse.ledger.Ledger;
import io.starwright.warehouse.ledger.LoadedFile;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.DuckDb;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Adds a batch's quarantined rows to {@code etl.quarantine}, and resolves the entries that it
 * settles.
 */
final class Quarantine {

  private final Workspace workspace;
  private final Database database;
  private final String targetId;
  private final Batch batch;
  private final @Nullable Extract extract;
  private final @Nullable Rows corrections;
  private final Draft entries;
  private final String ours;

  /**
   * Takes the rows that correct open entries, if there are any, with the record that each {@code
   * _corrects}.
   */
  Quarantine(
      Workspace workspace,
      String targetId,
      Batch batch,
      @Nullable Extract extract,
      @Nullable Rows corrections) {
    this.corrections = corrections;
    this.workspace = workspace;
    this.database = workspace.database();
    this.targetId = targetId;
    this.batch = batch;
    this.extract = extract;
    this.entries = workspace.ledger(Ledger.QUARANTINE);
    this.ours = "target_id = " + literal(targetId) + " and input = " + literal(batch.feed().name());
  }

  /** Takes the keys that the source says it has deleted, if any. Their entries go with them. */
  void update(@Nullable Rows deletedKeys) {
    if (batch.quarantined().isEmpty()
        && !database.hasRows(entries.stored(), ours + " and status = 'open'")) {
      return;
    }
    Rows checksums = checksums();
    Rows candidates = candidates(checksums);
    String isLater =
        batch.feed().reading() == Feed.Reading.WHOLE
            ? "not c.seen and g.fresh_file is not null"
            : "(g.last_file > c.last_file_id or (not c.seen and g.fresh_file = c.last_file_id))";
    Rows judged =
        database.work(
            "entries",
            sql("""
            select c.* exclude (status, superseded_by),
              case when c.kind not in {waiting} and {isLater} and not coalesce(g.changed_at < c.changed_at, false) then g.last_file end as superseded_by_now,
              superseded_by_now as superseded_by,
              case when superseded_by_now is not null or (not c.seen and (c.kind in {waiting} or (k.checksum is not null and {sameDay}) or {replaced} or {mended} or {corrected} or {deleted} or {outdated}))
                then 'resolved' else 'open' end as status
            from {candidates} c
            left join {good} g on g._key = c.row_key
            left join {checksums} k on k.file_id = c.last_file_id and k.checksum = c.checksum
            """)
                .with("waiting", Ledger.WAITING_KINDS)
                .with("isLater", isLater)
                .with("candidates", candidates)
                .with("good", goodRows(candidates))
                .with("checksums", checksums)
                .with("sameDay", isOfTheDayRead())
                .with("mended", isMendedInPlace())
                .with("outdated", isOutdatedProposal(candidates))
                .with(
                    "deleted",
                    deletedKeys != null
                        ? "c.row_key in (select "
                            + batch.supersedingKey()
                            + " from "
                            + deletedKeys
                            + " d)"
                        : extract != null && extract.isComplete())
                .with(
                    "corrected",
                    corrections == null
                        ? "false"
                        : "exists (select 1 from "
                            + corrections
                            + " x where x._corrects = c.record and x._file = c.last_file_id)")
                .with(
                    "replaced",
                    anyOf(
                        extract == null ? List.of() : extract.replaced(),
                        file -> "c.last_file_id = " + file))
                .text());
    String opened = "(select * from " + judged + " where is_new)";
    entries.add(new Rows(opened, database.count(opened)));
    // An entry that stays open, and whose row this load has not seen, stays as it is.
    Rows revised =
        database.work(
            "revised",
            "select * from " + judged + " where not is_new and (seen or status <> 'open')");
    entries.revise(revised);
  }

  /** The latest that the batch has, outside quarantine, of each key that has an entry. */
  private String goodRows(Rows candidates) {
    return database.fetch(
        sql("""
        (select _key, max(_file) as last_file, max(case when {fresh} then _file end) as fresh_file, max(_time) as changed_at
        from (select *, {key} as _key, {time} as _time from {good} r) keyed
        where _key in (select row_key from (select distinct row_key from {candidates}) c) group by _key)
        """)
            // A correction is one row, and says nothing of the others in its file.
            .with("fresh", extract == null ? "false" : batch.isFresh())
            .with("key", batch.supersedingKey())
            .with("time", batch.changedAt())
            .with("good", batch.except(Batch.Outcome.QUARANTINED, Batch.Outcome.BLANK))
            .with("candidates", candidates)
            .text());
  }

  /** A source that is read daily says nothing today of the rows that it had on other days. */
  private String isOfTheDayRead() {
    Feed feed = batch.feed();
    LocalDate today = LocalDate.ofInstant(workspace.load().asOf(), workspace.project().timezone());
    return feed.isReadDaily() && feed.dayThatTellsRowsApart().isPresent()
        ? dayIn("c.row_values") + " in ('', " + literal(today.toString()) + ")"
        : "true";
  }

  private static String dayIn(String values) {
    return "coalesce(" + DuckDb.jsonValue(values, Batch.DAY) + ", '')";
  }

  /** What tells equal rows apart. Appended rows have no key, so for them that is their file. */
  private String scope(String file, String values) {
    if (batch.feed().reading() == Feed.Reading.APPENDED) {
      return file;
    }
    return batch.feed().dayThatTellsRowsApart().isPresent() ? dayIn(values) : "0";
  }

  /**
   * An operator is asked about a new member as the source last had it, and only while it has it.
   */
  private String isOutdatedProposal(Rows candidates) {
    return sql("""
    (c.kind = 'unapproved' and ({isUnlisted} or exists (
       select 1 from {candidates} n where n.seen and n.kind = c.kind and n.row_key = c.row_key and n.changed_at is not distinct from c.changed_at)))
    """)
        .with("isUnlisted", extract != null && batch.feed().reading() == Feed.Reading.WHOLE)
        .with("candidates", candidates)
        .text();
  }

  /**
   * A ragged row never reaches a query, so it has no key to be found again by. It counts as mended
   * when its file comes again without it, and with as many lines.
   */
  private String isMendedInPlace() {
    return batch.feed().input() instanceof Input.From
        ? "false"
        : sql("""
        exists (select 1 from {files} a join {files} b on b.target_id = a.target_id and b.file_id = a.file_id and b.lines = a.lines
                where a.target_id = c.target_id and a.file_id = c.last_file_id and a.checksum = c.checksum and b.load_id = {load})
        """)
            .with("files", workspace.files().ofTarget(targetId))
            .with("load", workspace.load().id())
            .text();
  }

  /**
   * The content of each file just read. If the same content no longer gives a bad row, the row has
   * loaded.
   */
  private Rows checksums() {
    List<LoadedFile> files = extract == null ? List.of() : extract.files();
    List<List<Object>> rows = new ArrayList<>();
    files.forEach(file -> rows.add(List.of(file.id(), file.checksum())));
    if (extract != null) {
      rows.add(List.of(LoadedFile.QUERY_RESULT, Checksums.of(each(files, LoadedFile::checksum))));
    }
    return database.upload("checksums", SqlColumn.parse("file_id integer, checksum varchar"), rows);
  }

  /**
   * The open entries and the new ones, each with whether this load has {@code seen} its row. Equal
   * rows are told apart by their order, and only they are sorted for that.
   */
  private Rows candidates(Rows checksums) {

    return database.work(
        "candidates",
        sql("""
        with repeated as (select hash(_record) as digest from {quarantined} q group by digest having count(*) > 1),
            numbered as (
              select *, {freshScope} as scope, row_number() over (partition by _record, _read, _file order by _line) as nth
              from {quarantined} q semi join repeated on digest = hash(_record)),
            met as not materialized (
              select * from (
                select *, max(_file) over twins as last_file_id, row_number() over (twins order by _file, _read desc) as twin
                from numbered window twins as (partition by _record, scope, nth)) n
              where twin = 1
              union all select *, {freshScope}, 1, _file, 1 from {quarantined} q anti join repeated on digest = hash(_record)),
        stored as not materialized (select *, {storedScope} as scope from {entries} e where {ours} and status = 'open'),
            open_entries as (
              select *, row_number() over (partition by record, scope order by load_id, file_id, line) as nth
              from stored e semi join {quarantined} q on q._record = e.record
              union all select *, null from stored e anti join {quarantined} q on q._record = e.record)
        select {target} as target_id, {input} as input, coalesce(o.load_id, {load}) as load_id,
          coalesce(o.file_id, m._file) as file_id, coalesce(o.line, m._line) as line, coalesce(o.source, f._source) as source,
          coalesce(m._kind, o.kind) as kind, case when m._kind = o.kind and o.kind = 'duplicate' then o.reason else coalesce(m._reason, o.reason) end as reason, coalesce(o.record, m._record) as record,
          'open' as status, coalesce(m._row_key, o.row_key) as row_key, coalesce(m._row_time, o.changed_at) as changed_at,
          greatest(coalesce(m.last_file_id, 0), coalesce(o.last_file_id, 0)) as last_file_id, coalesce(k.checksum, o.checksum) as checksum,
          null as superseded_by, coalesce(m._row_values, o.row_values) as row_values, case when m._record is null then o.discarded_by else m._discarded_by end as discarded_by,
                       case when m._read = {load} then {load} else coalesce(o.last_load_id, {load}) end as last_load_id, m._record is not null as seen, o.record is null as is_new
        from open_entries o
        full join met m on m._record = o.record and m.scope = o.scope and m.nth = o.nth
        left join {files} f on f._file = m._file
        left join {checksums} k on k.file_id = m.last_file_id
        where o.record is not null or not exists (
          select 1 from {entries} e where {ours} and e.record = m._record and e.superseded_by > m.last_file_id and {ordered})
        """)
            .with("freshScope", scope("_file", "_row_values"))
            .with("storedScope", scope("file_id", "row_values"))
            .with("quarantined", batch.quarantined())
            .with(
                "entries",
                database.fetch(
                    "(select * from "
                        + entries.stored()
                        + " e where "
                        + ours
                        + " and (status = 'open' or superseded_by is not null))"))
            .with("ours", ours)
            .with("target", literal(targetId))
            .with("input", literal(batch.feed().name()))
            .with("load", workspace.load().id())
            .with("files", workspace.files().names(targetId))
            .with("checksums", checksums)
            .with("ordered", batch.feed().reading() != Feed.Reading.WHOLE)
            .text());
  }
}

package io.starwright.warehouse.overview;

import static io.starwright.warehouse.sql.Sql.quote;

import io.starwright.warehouse.change.TableVersions;
import java.util.Locale;

/** A digest of the ledger. It is read from the ledger itself, or from a {@link Mirror}. */
public enum Sheet {
  LOADS(
      """
      select l.*, coalesce(c.rows_read, 0) as rows_read, coalesce(c.rows_written, 0) as rows_written, coalesce(c.rows_quarantined, 0) as rows_quarantined
      from etl.loads l left join (
        select load_id, cast(sum(rows) filter (where measure = 'read') as bigint) as rows_read,
               cast(sum(rows) filter (where measure in ('added', 'corrected')) as bigint) as rows_written,
               cast(sum(rows) filter (where measure = 'quarantined') as bigint) as rows_quarantined
        from etl.load_counts group by load_id) c on c.load_id = l.load_id
      """),
  COUNTS("select * from etl.load_counts"),
  NOTES("select * from etl.load_notes"),
  CHECKS("select * from etl.checks"),
  SCREENS(
      """
      select r.load_id, s.screen_key, s.target, s.input, s.screen, s.kind, s.category, s.severity, s.action, s.rule, r.rows_screened, r.rows_failed, r.events
      from etl.screen_results r join etl.screens s on s.screen_key = r.screen_key
      """),
  FILES("select distinct load_id, source_table, name, bytes from etl.files"),
  FRESHNESS("select * from etl.freshness"),
  VERSIONS(TableVersions.CURRENT),

  /**
   * One row for each key that is missing now. Its {@code ref} survives a spreadsheet, as the key
   * 007 does not.
   */
  MISSING(
      """
      select dimension, named_by, key_text, 'k' || left(md5(coalesce(named_by, '') || chr(31) || key_text), 16) as ref, min(natural_key) as natural_key,
             cast(sum(row_count) as bigint) as row_count, sum(amount) as amount, string_agg(fact, ', ' order by fact) as facts,
             string_agg(distinct policy, ', ' order by policy) as policies, min(found_in) as found_in, max(remedy) as remedy, min(m.status) as status,
             min(l.finished_at) as missing_since, max(waits_until) as waits_until, max(decision_id) as decision_id
      from etl.missing_members m join etl.loads l on l.load_id = m.opened_load_id
      where m.status <> 'resolved' group by dimension, named_by, key_text
      """),

  /** The open rows. Duplicates of each other are equal in {@code rivalry}. */
  QUARANTINE(
      """
      select q.*, l.finished_at as since, concat_ws(chr(31), q.source, q.row_key, q.changed_at) as rivalry
      from etl.quarantine q join etl.loads l on l.load_id = q.load_id where q.status = 'open'
      """),
  DOUBTS(
      "select d.*, l.finished_at as since from etl.doubtful_pairs d join etl.loads l on l.load_id ="
          + " d.load_id"),
  DECISIONS(
      "select *, count(*) filter (where withdrawn_at is null) over (partition by batch_id) as"
          + " standing_in_batch from etl.decisions");

  private final String query;

  Sheet(String query) {
    this.query = query;
  }

  /** Its relation in a warehouse. */
  public String fromLedger() {
    return "(" + query + ")";
  }

  /** Its relation in a mirror. */
  String fromMirror() {
    return quote(name().toLowerCase(Locale.ROOT));
  }
}

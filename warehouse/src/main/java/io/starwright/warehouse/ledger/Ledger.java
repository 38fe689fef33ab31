package io.starwright.warehouse.ledger;

import static io.starwright.warehouse.sql.Sql.concat;

import io.starwright.config.model.Audit;
import io.starwright.warehouse.change.Table;
import io.starwright.warehouse.change.TableVersions;
import io.starwright.warehouse.sql.Layout;
import io.starwright.warehouse.sql.Sql;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TableName;
import java.util.List;

/** The fixed tables and views of the {@code etl} schema, and the version of their format. */
public final class Ledger {

  /** The statements that take a warehouse from each format to the next, starting at format 1. */
  private static final List<List<String>> MIGRATIONS = List.of();

  /**
   * The kinds of quarantined row that load by themselves once their cause has gone, as an SQL list.
   */
  public static final String WAITING_KINDS =
      "('missing_member', 'not_yet', 'discarded_while_waiting')";

  /** What stands where a forgotten member's values were. */
  public static final String ERASED = "(forgotten)";

  public static final Table TARGETS =
      table(
          "targets",
          "target_id varchar, kind varchar, name varchar, table_schema varchar, table_name varchar,"
              + " identity varchar, definition varchar, query varchar, summary_query varchar,"
              + " stale_after_seconds bigint, key_readings varchar",
          "target_id");

  public static final Table TARGET_COLUMNS =
      table(
          "target_columns",
          "target_id varchar, name varchar, kind varchar, type varchar, scd integer, input varchar,"
              + " expression varchar, added_in integer, original_name varchar",
          "target_id",
          "kind",
          "name");

  public static final Table KEY_COUNTERS =
      table("key_counters", "target_id varchar, last_key bigint", "target_id");

  public static final Table FILES =
      table(
          "files",
          """
          target_id varchar, input varchar, load_id integer, file_id integer, source_table varchar, name varchar,
          checksum varchar, bytes bigint, signature varchar, lines bigint, skipped_lines bigint, is_new boolean, position varchar
          """,
          "target_id",
          "input",
          "load_id",
          "file_id");

  public static final Table QUARANTINE =
      table(
          "quarantined_rows",
          """
          target_id varchar, input varchar, load_id integer, file_id integer, line bigint, source varchar, kind varchar,
          reason varchar, record varchar, status varchar, row_key varchar, changed_at timestamp, last_file_id integer,
          checksum varchar, superseded_by integer, row_values varchar, discarded_by bigint, last_load_id integer
          """,
          "target_id",
          "input",
          "load_id",
          "file_id",
          "line");

  public static final Table MISSING_KEYS =
      table(
          "missing_keys",
          """
          target_id varchar, dimension_id varchar, key_set varchar, key_id bigint, natural_key varchar, row_count bigint,
          policy varchar, found_in varchar, missing_from varchar, remedy varchar, status varchar, first_load_id integer,
          opened_load_id integer, key_text varchar, amount decimal(38,4)
          """,
          "target_id",
          "dimension_id",
          "key_set",
          "key_id");

  public static final Table ERROR_EVENTS =
      new Table(
          TableName.etl("error_events"),
          SqlColumn.parse(
              "screen_key bigint, load_id integer, source_key bigint, date_key bigint, line bigint,"
                  + " row_key varchar, record varchar"),
          List.of("load_id"),
          "load_id",
          Layout.NONE);

  public static final Table SCREENS =
      table(
          "screens",
          """
          screen_key bigint, target_id varchar, target varchar, input varchar, screen varchar, kind varchar, category varchar,
          severity varchar, action varchar, rule varchar
          """,
          "screen_key");

  public static final Table SOURCES =
      table(
          "error_sources",
          "source_key bigint, source_system varchar, source_table varchar, file varchar",
          "source_key");

  public static final Table SCREEN_RESULTS =
      table(
          "screen_results",
          "load_id integer, screen_key bigint, rows_screened bigint, rows_failed bigint, events"
              + " bigint",
          "load_id",
          "screen_key");

  public static final Table AUDITS =
      table(
          "audits",
          "audit_key bigint, "
              + Sql.each(
                  Audit.COLUMNS,
                  column -> column.getKey() + " " + SqlColumn.typeName(column.getValue())),
          "audit_key");

  public static final Table BATCH_FIGURES =
      table(
          "batch_figures",
          "target_id varchar, input varchar, load_id integer, figure varchar, value double"
              + " precision",
          "target_id",
          "input",
          "load_id",
          "figure");

  public static final Table VARIANTS =
      table(
          "variant_rows",
          """
          target_id varchar, input varchar, load_id integer, file_id integer, source varchar, line bigint, row_key varchar,
          kept_key varchar, record varchar, row_count bigint
          """,
          "target_id",
          "input",
          "load_id",
          "file_id",
          "line");

  public static final Table SOURCE_COLUMNS =
      table("source_columns", "source_table varchar, names varchar", "source_table");

  public static final Table SOURCE_SYSTEMS =
      table("source_systems", "code varchar, system_id bigint", "code");

  public static final Table DOUBTS =
      table(
          "doubts",
          """
          target_id varchar, left_id bigint, right_id bigint, left_key varchar, right_key varchar, score double precision,
          rule varchar, why varchar, left_record varchar, right_record varchar, load_id integer
          """,
          "target_id",
          "left_id",
          "right_id");

  /** The tables that undo never touches. */
  private static final List<Table> RECORDS =
      List.of(
          record(
              "loads",
              """
              load_id integer, as_of timestamp, status varchar, kind varchar, options varchar, started_at timestamp,
              finished_at timestamp, error varchar, question varchar, model_version varchar, attempts integer, notified boolean,
              can_undo boolean, started_by varchar, published_order integer
              """),
          record(
              "decisions",
              """
              decision_id bigint, batch_id bigint, target varchar, action varchar, subject varchar, decided_by varchar,
              decided_at timestamp, reason varchar, withdrawn_by varchar, withdrawn_at timestamp, withdrawn_because varchar,
              target_id varchar, scope varchar, key_text varchar, member_key varchar, attributes varchar, waits_until timestamp,
              record varchar, source varchar, kind varchar, problem varchar, source_columns varchar, source_values varchar,
              row_values varchar, after_order integer
              """),
          record("models", "model_version varchar, model varchar"),
          record(
              "load_notes", "load_id integer, position integer, note varchar, is_warning boolean"),
          record(
              "checks",
              """
              load_id integer, position integer, target varchar, name varchar, breakdown varchar, expected decimal(38,10),
              actual decimal(38,10), difference decimal(38,10), passed boolean
              """),
          record(
              "held_files",
              "source_table varchar, name varchar, checksum varchar, load_id integer"),
          record("forgotten", "target_id varchar, natural_key varchar, forgotten_at timestamp"),
          record(
              "load_counts",
              "load_id integer, position integer, target varchar, input varchar, measure varchar,"
                  + " rows bigint"),
          record("owned_tables", "table_schema varchar, table_name varchar"),
          record(
              "changes",
              "load_id integer, step integer, action varchar, table_schema varchar, table_name"
                  + " varchar, stamp varchar, before_image varchar"),
          record(
              "table_versions",
              """
              table_schema varchar, table_name varchar, dimension varchar, target_id varchar, version bigint, token varchar,
              cause varchar, load_id integer, changed_at timestamp
              """),
          record("comments", "comment_text varchar"),
          record("cache_tokens", "name varchar, token varchar"),
          record("readers", "role_name varchar"));

  private static final List<Table> TABLES =
      concat(
          RECORDS,
          List.of(
              TARGETS,
              TARGET_COLUMNS,
              KEY_COUNTERS,
              FILES,
              QUARANTINE,
              MISSING_KEYS,
              ERROR_EVENTS,
              SCREENS,
              SOURCES,
              SCREEN_RESULTS,
              AUDITS,
              BATCH_FIGURES,
              VARIANTS,
              SOURCE_COLUMNS,
              SOURCE_SYSTEMS,
              DOUBTS));

  private static final List<String> VIEWS =
      List.of(
          """
          create view etl.quarantine as
          select t.table_name as target, q.source, q.line, q.reason, q.record, q.load_id,
                 case when coalesce(d.decision_id, s.decision_id) is null then q.status else 'resolved' end as status, q.kind,
                 coalesce(d.decision_id, s.decision_id) as discarded_by,
                 concat_ws('-', q.load_id, q.file_id, q.line, nullif(q.input, 'main')) as entry, q.input, q.row_key, q.changed_at, q.row_values, q.last_load_id
          from etl.quarantined_rows q join etl.targets t on t.target_id = q.target_id
          left join (select * from etl.decisions where action = 'discard' and withdrawn_at is null) d
            on d.target_id = q.target_id and d.scope = q.input and d.record = q.record and coalesce(d.source, q.source) = q.source and q.status = 'open'
          left join (select * from etl.decisions where action = 'discard' and withdrawn_at is null) s on s.decision_id = q.discarded_by
          """,
          """
          create view etl.missing_members as
          select d.name as dimension, m.natural_key, f.name as fact, m.row_count, m.first_load_id,
                 case when a.action = 'accept' then 'Nothing: an operator has accepted that the member will never come.' else m.remedy end as remedy,
                 case when a.action = 'accept' then 'accepted' else m.status end as status,
                 m.policy, m.found_in, m.missing_from, m.opened_load_id, m.amount, nullif(m.key_set, '') as named_by, m.key_text, a.waits_until, a.decision_id
          from etl.missing_keys m
          join etl.targets d on d.target_id = m.dimension_id
          join etl.targets f on f.target_id = m.target_id
          left join (select * from etl.decisions where action in ('accept', 'wait') and withdrawn_at is null) a
            on a.target_id = m.dimension_id and a.scope = m.key_set and a.key_text = m.key_text and m.status = 'open'
          """,
          """
          create view etl.screen_events as
          select e.load_id, s.target, s.screen, s.action, f.file as source, e.line, e.record, e.row_key, s.kind, s.category, s.severity, s.input
          from etl.error_events e join etl.screens s on s.screen_key = e.screen_key join etl.error_sources f on f.source_key = e.source_key
          """,
          "create view etl.dimension_versions as select dimension, table_name, version, cause,"
              + " load_id, changed_at from ("
              + TableVersions.CURRENT
              + ") c where dimension is not null",
          """
          create view etl.variants as
          select t.table_name as target, v.kept_key, v.row_key, v.record, v.row_count, v.source, v.line, v.load_id, v.input
          from etl.variant_rows v join etl.targets t on t.target_id = v.target_id
          """,
          """
          create view etl.doubtful_pairs as
          select t.name as dimension, d.left_key, d.right_key, d.score, d.rule, d.why, d.left_record, d.right_record, d.load_id
          from etl.doubts d join etl.targets t on t.target_id = d.target_id
          """,
          """
          create view etl.origins as
          select distinct t.table_name as target, f.load_id as _read, f.file_id as _file, f.source_table, f.name as file, f.checksum,
            l.as_of, l.model_version
          from etl.files f join etl.targets t on t.target_id = f.target_id join etl.loads l on l.load_id = f.load_id
          """,
          """
          create view etl.freshness as
          select t.table_name as target, l.load_id as last_load_id, l.as_of as last_as_of, l.finished_at as loaded_at,
            l.as_of + t.stale_after_seconds * interval '1' second as stale_at,
            t.stale_after_seconds is not null and coalesce(extract(epoch from l.as_of) + t.stale_after_seconds < extract(epoch from now()), true) as is_stale
          from etl.targets t
          left join (select target_id, coalesce(max(load_id) filter (where input = 'main'), max(load_id)) as load_id
                     from etl.files where is_new and input not like 'control %' group by target_id) f on f.target_id = t.target_id
          left join etl.loads l on l.load_id = f.load_id
          where t.kind in ('dimension', 'fact', 'bridge')
          """);

  private Ledger() {}

  private static Table table(String name, String columns, String... identity) {
    return Table.stamped(TableName.etl(name), SqlColumn.parse(columns), List.of(identity));
  }

  private static Table record(String name, String columns) {
    return new Table(TableName.etl(name), SqlColumn.parse(columns), List.of(), null, Layout.NONE);
  }

  public static List<TableName> tables() {
    return TABLES.stream().map(Table::name).toList();
  }

  /** The columns of one of the {@link #tables}. */
  static List<SqlColumn> columnsOf(TableName name) {
    return TABLES.get(tables().indexOf(name)).columns();
  }

  /** The stored format, with the migrations that lead to it. */
  public static StoredFormat format() {
    return new StoredFormat(
        concat(
            List.of("create schema etl_undo"),
            TABLES.stream().map(table -> Sql.createTable(table.name(), table.columns())).toList(),
            VIEWS),
        MIGRATIONS);
  }
}

package io.starwright.warehouse.dimension;

import static io.starwright.warehouse.sql.Sql.asText;
import static io.starwright.warehouse.sql.Sql.joined;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.matching;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.unionAll;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.starwright.config.model.DimensionInput;
import io.starwright.config.model.Origin;
import io.starwright.config.model.Reference;
import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.ledger.Ledger;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.quality.Batch;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keeps one table's part of {@code etl.missing_members} true. */
public final class MissingList {

  /**
   * The rows that lack their member through one reference.
   *
   * @param by where the reference gets each part of the key
   * @param rows the {@code _read}, {@code _file} and {@code _line} that tell each apart, its {@code
   *     _amount}, and the {@code _listed_id} of the key. One may stand for several {@code _rows}
   */
  public record Lack(
      DimensionLoad dimension,
      MemberKeys keys,
      List<Origin> by,
      Reference.Missing policy,
      Rows rows) {

    /** The query of each {@code _member_id} that needs a placeholder; null if none does. */
    public @Nullable String placeholders() {
      return policy == Reference.Missing.INFER
          ? "select _listed_id as _member_id from " + rows + " u"
          : null;
    }

    private boolean mayName(DimensionInput input) {
      return !(by.get(0) instanceof Origin.Constant system) || input.name().equals(system.text());
    }
  }

  /** Where roles treat one missing member differently, the entry tells of the harshest policy. */
  private static final List<Reference.Missing> MILDEST_FIRST =
      List.of(Reference.Missing.INFER, Reference.Missing.UNKNOWN, Reference.Missing.REJECT);

  private final Workspace workspace;
  private final Database database;
  private final String targetId;
  private final String noun;
  private final Draft entries;

  /** Takes what remedies call the table's rows, such as {@code facts}. */
  public MissingList(Workspace workspace, String targetId, String noun) {
    this.workspace = workspace;
    this.database = workspace.database();
    this.targetId = targetId;
    this.noun = noun;
    this.entries = workspace.ledger(Ledger.MISSING_KEYS);
  }

  /** The query of a {@link Lack}'s rows as they were counted for the keys that are still absent. */
  public String counted(DimensionLoad dimension, MemberKeys keys) {
    return sql("""
    select 0 as _read, 0 as _file, cast(0 as bigint) as _line, key_id as _listed_id, amount as _amount, row_count as _rows
    from {entries} e where target_id = {target} and dimension_id = {dimension} and key_set = {keySet} and status = 'open'
      and exists (select 1 from {absent} a where a._key_id = e.key_id)
    """)
        .with("entries", entries.stored())
        .with("target", literal(targetId))
        .with("dimension", literal(dimension.target().id()))
        .with("keySet", literal(keys.name()))
        .with("absent", keys.absent())
        .text();
  }

  /** Takes all that the table lacks. Any other entry of it is resolved. */
  public void update(Collection<Lack> lacks) {
    String ours = "target_id = " + literal(targetId);
    List<String> groups =
        lacks.stream()
            .filter(lack -> !lack.rows().isEmpty())
            .collect(groupingBy(Lack::keys, LinkedHashMap::new, Collectors.toList()))
            .values()
            .stream()
            .map(this::count)
            .toList();
    if (groups.isEmpty() && !database.hasRows(entries.stored(), ours + " and status = 'open'")) {
      return;
    }
    entries.synchronize(
        ours,
        database.work(
            "missing",
            sql("""
            select {target} as target_id, coalesce(n.dimension_id, o.dimension_id) as dimension_id, coalesce(n.key_set, o.key_set) as key_set,
              coalesce(n.key_id, o.key_id) as key_id, coalesce(n.natural_key, o.natural_key) as natural_key, coalesce(n.row_count, 0) as row_count,
              coalesce(n.policy, o.policy) as policy, coalesce(o.found_in, n.found_in) as found_in, coalesce(n.missing_from, o.missing_from) as missing_from,
              coalesce(n.remedy, 'Nothing: no row lacks this member any more.') as remedy,
              case when n.key_id is null then 'resolved' else 'open' end as status, coalesce(o.first_load_id, {load}) as first_load_id,
              case when o.status = 'open' or n.key_id is null then o.opened_load_id else {load} end as opened_load_id,
              coalesce(n.key_text, o.key_text) as key_text, cast(n.amount as decimal(38,4)) as amount
            from (select * from {entries} e where {ours}) o
            full join {now} n on n.dimension_id = o.dimension_id and n.key_set = o.key_set and n.key_id = o.key_id
            """)
                .with("target", literal(targetId))
                .with("load", workspace.load().id())
                .with("entries", entries.stored())
                .with("ours", ours)
                .with(
                    "now",
                    groups.isEmpty()
                        ? SqlColumn.noRows(Ledger.MISSING_KEYS.columns())
                        : unionAll(groups))
                .text()));
  }

  /**
   * The incoming rows that wait for members, given where each is, once for each {@code _reason}.
   */
  public static String withReasons(Database database, String rows, String reasons) {
    return sql("""
    (select r.*, o._reason from {rows} r
     join (select _read, _file, _line, string_agg(distinct _reason, '; ' order by _reason) as _reason from {reasons} o group by _read, _file, _line) o on {match})
    """)
        .with("rows", rows)
        .with("reasons", database.fetch(reasons))
        .with("match", matching("r", "o", Batch.ROW))
        .text();
  }

  /** A row that names the same missing member in two roles counts once. */
  private String count(List<Lack> lacks) {
    DimensionLoad dimension = lacks.get(0).dimension();
    MemberKeys keys = lacks.get(0).keys();
    String source =
        dimension.dimension().inputs().stream()
            .filter(input -> input.isMain() && lacks.stream().anyMatch(lack -> lack.mayName(input)))
            .flatMap(input -> input.input().tables().stream())
            .map(table -> table.qualifiedName() + " (" + table.file() + ")")
            .collect(joining(", "));
    return sql("""
    select {dimension} as dimension_id, {keySet} as key_set, u._listed_id as key_id, {key} as natural_key, {keyText} as key_text, u.row_count, u.amount,
      case u.policy {words} end as policy, coalesce(f._source || ' line ' || cast(u.first_place % {span} as varchar), 'the model or a decision') as found_in, {source} as missing_from,
      case u.policy {remedies} end as remedy
    from (select _listed_id, cast(sum(_rows) as bigint) as row_count, sum(_amount) as amount, max(policy) as policy, min(cast(_file as bigint) * {span} + _line) as first_place
          from (select _read, _file, _line, _listed_id, max(_amount) as _amount, max(_rows) as _rows, max(policy) as policy from {rows} r group by _read, _file, _line, _listed_id) once
          group by _listed_id) u
    join {keys} k on k._key_id = u._listed_id
    left join {files} f on cast(f._file as bigint) * {span} = u.first_place - u.first_place % {span}
    """)
        .with("dimension", literal(dimension.target().id()))
        .with("keySet", literal(keys.name()))
        .with("key", joined(keys.parts(), ", "))
        .with("keyText", asText(keys.parts()))
        .with("words", byPolicy(policy -> policy.name().toLowerCase(Locale.ROOT)))
        .with("remedies", byPolicy(policy -> remedy(keys, policy, source)))
        .with("span", 1L << 36)
        .with("source", literal(source))
        .with("keys", keys.all())
        .with("files", workspace.files().names(targetId))
        .with(
            "rows",
            unionAll(
                lacks.stream()
                    .map(lack ->
                        "select *, "
                            + MILDEST_FIRST.indexOf(lack.policy())
                            + " as policy from "
                            + lack.rows())
                    .toList()))
        .text();
  }

  private static String byPolicy(Function<Reference.Missing, String> text) {
    return MILDEST_FIRST.stream()
        .map(policy ->
            "when " + MILDEST_FIRST.indexOf(policy) + " then " + literal(text.apply(policy)))
        .collect(joining(" "));
  }

  private String remedy(MemberKeys keys, Reference.Missing policy, String source) {
    String action =
        keys.name().isEmpty()
            ? "Add the member to " + source + " or to the model's members, or give the key an alias"
            : "Give exactly one member this " + keys.name() + " in " + source;
    return action
        + switch (policy) {
          case INFER -> ". The next load fills in its placeholder.";
          case UNKNOWN -> ". The next load moves its " + noun + " from the unknown member to it.";
          case REJECT -> ". The next load takes its " + noun + " out of quarantine.";
        };
  }
}

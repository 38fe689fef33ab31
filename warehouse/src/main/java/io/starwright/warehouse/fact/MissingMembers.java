package io.starwright.warehouse.fact;

import static io.starwright.warehouse.sql.Sql.asText;
import static io.starwright.warehouse.sql.Sql.joined;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.unionAll;
import static io.starwright.warehouse.sql.Sql.within;
import static io.starwright.warehouse.sql.Sql.without;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.starwright.config.model.Dimension;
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
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keeps one fact's part of {@code etl.missing_members} true. */
final class MissingMembers {

  /** Where roles treat one missing member differently, the entry tells of the harshest policy. */
  private static final List<Reference.Missing> MILDEST_FIRST =
      List.of(Reference.Missing.INFER, Reference.Missing.UNKNOWN, Reference.Missing.REJECT);

  private final Workspace workspace;
  private final Database database;
  private final String factId;
  private final Draft entries;
  private final Map<Role, Rows> usage = new LinkedHashMap<>();

  MissingMembers(Workspace workspace, String factId) {
    this.workspace = workspace;
    this.database = workspace.database();
    this.factId = factId;
    this.entries = workspace.ledger(Ledger.MISSING_KEYS);
  }

  /**
   * Finds the rows that lack their member in a role: stored ones, new ones, and those that wait.
   */
  void survey(Role role, Draft facts, Optional<Batch> batch) {
    if (role.keys().absent().isEmpty()) {
      return;
    }
    List<String> rows =
        new ArrayList<>(
            List.of(
                sql("select f._read, f._file, f._line, a._listed_id, {amount} as _amount from"
                        + " {facts} f join {absent} a on a._key_id = f.{id}")
                    .with("amount", role.amount("f"))
                    .with("facts", facts.kept())
                    .with("absent", role.keys().absent())
                    .with("id", role.idColumn())
                    .text()));
    role.orphans()
        .ifPresent(
            orphans -> {
              String select = "select _read, _file, _line, _listed_id, _amount from ";
              rows.add(
                  select + without(orphans, batch.orElseThrow().unwritten(), Batch.ROW) + " o");
              if (role.reference().missing() == Reference.Missing.REJECT) {
                rows.add(
                    select
                        + within(
                            orphans,
                            batch.orElseThrow().setAsideAs(Batch.Outcome.QUARANTINED),
                            Batch.ROW)
                        + " o");
              }
            });
    usage.put(role, database.work("orphans", "select * from " + unionAll(rows) + " u"));
  }

  /**
   * The query of each {@code _member_id} that a role needs a placeholder for; null if it needs
   * none.
   */
  @Nullable String placeholders(Role role) {
    Rows rows = usage.get(role);
    return rows == null || role.reference().missing() != Reference.Missing.INFER
        ? null
        : "select _listed_id as _member_id from " + rows + " u";
  }

  void update() {
    String ours = "target_id = " + literal(factId);
    List<String> groups =
        usage.keySet().stream()
            .filter(role -> !requireNonNull(usage.get(role)).isEmpty())
            .collect(groupingBy(Role::keys, LinkedHashMap::new, Collectors.toList()))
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
            select {fact} as target_id, coalesce(n.dimension_id, o.dimension_id) as dimension_id, coalesce(n.key_set, o.key_set) as key_set,
              coalesce(n.key_id, o.key_id) as key_id, coalesce(n.natural_key, o.natural_key) as natural_key, coalesce(n.row_count, 0) as row_count,
              coalesce(n.policy, o.policy) as policy, coalesce(o.found_in, n.found_in) as found_in, coalesce(n.missing_from, o.missing_from) as missing_from,
              coalesce(n.remedy, 'Nothing: no row lacks this member any more.') as remedy,
              case when n.key_id is null then 'resolved' else 'open' end as status, coalesce(o.first_load_id, {load}) as first_load_id,
              case when o.status = 'open' or n.key_id is null then o.opened_load_id else {load} end as opened_load_id,
                       coalesce(n.key_text, o.key_text) as key_text, cast(n.amount as decimal(38,4)) as amount
            from (select * from {entries} e where {ours}) o
            full join {now} n on n.dimension_id = o.dimension_id and n.key_set = o.key_set and n.key_id = o.key_id
            """)
                .with("fact", literal(factId))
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

  /** A row that names the same missing member in two roles counts once. */
  private String count(List<Role> roles) {
    Role first = roles.get(0);
    Dimension dimension = first.reference().dimension();
    String source =
        dimension.inputs().stream()
            .filter(
                input -> input.isMain() && roles.stream().anyMatch(role -> mayName(role, input)))
            .flatMap(input -> input.input().tables().stream())
            .map(table -> table.qualifiedName() + " (" + table.file() + ")")
            .collect(joining(", "));
    return sql("""
    select {dimension} as dimension_id, {keySet} as key_set, u._listed_id as key_id, {key} as natural_key, {keyText} as key_text, u.row_count, u.amount,
      case u.policy {words} end as policy, f._source || ' line ' || (u.first_place % {span}) as found_in, {source} as missing_from,
      case u.policy {remedies} end as remedy
    from (select _listed_id, count(*) as row_count, sum(_amount) as amount, max(policy) as policy, min(cast(_file as bigint) * {span} + _line) as first_place
          from (select _read, _file, _line, _listed_id, max(_amount) as _amount, max(policy) as policy from {rows} r group by _read, _file, _line, _listed_id) once
          group by _listed_id) u
    join {keys} k on k._key_id = u._listed_id
    left join {files} f on cast(f._file as bigint) * {span} = u.first_place - u.first_place % {span}
    """)
        .with("dimension", literal(first.dimension().target().id()))
        .with("keySet", literal(first.keys().name()))
        .with("key", joined(first.keys().parts(), ", "))
        .with("keyText", asText(first.keys().parts()))
        .with("words", byPolicy(policy -> policy.name().toLowerCase(Locale.ROOT)))
        .with("remedies", byPolicy(policy -> remedy(first, policy, source)))
        .with("span", 1L << 36)
        .with("source", literal(source))
        .with("keys", first.keys().all())
        .with("files", workspace.files().names(factId))
        .with(
            "rows",
            unionAll(
                roles.stream()
                    .map(
                        role ->
                            "select *, "
                                + MILDEST_FIRST.indexOf(role.reference().missing())
                                + " as policy from "
                                + usage.get(role))
                    .toList()))
        .text();
  }

  private static boolean mayName(Role role, DimensionInput input) {
    return !(role.reference().by().get(0) instanceof Origin.Constant system)
        || input.name().equals(system.text());
  }

  private static String byPolicy(Function<Reference.Missing, String> text) {
    return MILDEST_FIRST.stream()
        .map(
            policy ->
                "when " + MILDEST_FIRST.indexOf(policy) + " then " + literal(text.apply(policy)))
        .collect(joining(" "));
  }

  private static String remedy(Role role, Reference.Missing policy, String source) {
    String action =
        role.reference().usesAlternateKey()
            ? "Give exactly one member this " + role.keys().name() + " in " + source
            : "Add the member to "
                + source
                + " or to the model's members, or give the key an alias";
    return action
        + switch (policy) {
          case INFER -> ". The next load fills in its placeholder.";
          case UNKNOWN -> ". The next load moves its facts from the unknown member to it.";
          case REJECT -> ". The next load takes its facts out of quarantine.";
        };
  }
}

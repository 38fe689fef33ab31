package io.starwright.warehouse.dimension;

import static io.starwright.warehouse.sql.Sql.anyOf;
import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.joined;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.unionAll;
import static java.util.stream.Collectors.joining;

import io.starwright.config.model.Column;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.Origin;
import io.starwright.config.model.Screen;
import io.starwright.config.model.SourceSystem;
import io.starwright.config.model.Survival;
import io.starwright.warehouse.input.Field;
import io.starwright.warehouse.sql.Sql;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Makes one member's observations of those of its records. At each moment at which any record was
 * observed, every block of columns is taken from the record that its rule then prefers. It is a
 * pure function, in DuckDB's SQL.
 */
public final class Survivorship {

  private final Dimension dimension;
  private final List<Survival> blocks = new ArrayList<>();

  public Survivorship(Dimension dimension) {
    this.dimension = dimension;
    List<Column> picked = dimension.columns().stream().filter(dimension::survives).toList();
    Set<String> ruled = new HashSet<>();
    for (Survival rule : dimension.survival()) {
      blocks.add(
          new Survival(new ArrayList<>(rule.columns()), rule.pick(), rule.trust(), rule.order()));
      ruled.addAll(rule.columns());
    }
    // An answer belongs with the value that was asked about, so looked-up columns come last.
    for (Column column :
        picked.stream()
            .sorted(Comparator.comparing(one -> one.origin() instanceof Origin.LookedUp))
            .toList()) {
      if (!ruled.contains(column.name())) {
        List<String> by = column.origin() instanceof Origin.LookedUp asked ? asked.by() : List.of();
        blocks.stream()
            .filter(block -> !Collections.disjoint(block.columns(), by))
            .findFirst()
            .ifPresentOrElse(
                block -> block.columns().add(column.name()),
                () ->
                    blocks.add(
                        new Survival(
                            new ArrayList<>(List.of(column.name())),
                            Survival.Pick.TRUSTED,
                            List.of(),
                            null)));
      }
    }
  }

  /**
   * The relation of {@code _member_id}, {@code _at}, {@code _state}, {@code _first}, {@code _read}
   * and the columns. A member is deleted once all its records are.
   *
   * @param observations the records' observations, with their {@code _member_id}
   */
  String of(Object observations) {
    Map<String, String> values = new LinkedHashMap<>();
    for (Column column : dimension.columns()) {
      values.put(
          column.name(), first(quote(column.name()), "_key_id = _member_id desc, " + names(key())));
    }
    for (Survival block : blocks) {
      block.columns().forEach(column -> values.put(column, first(quote(column), order(block))));
    }
    if (dimension.hasSystems()) {
      values.put(SourceSystem.MASK_COLUMN, "bit_or(" + SourceSystem.MASK_COLUMN + ")");
      values.put(
          SourceSystem.CODES_COLUMN,
          "concat_ws(', ', "
              + each(
                  codes(),
                  code ->
                      "max(case when "
                          + SourceSystem.CODE_COLUMN
                          + " = "
                          + literal(code)
                          + " then "
                          + literal(code)
                          + " end)")
              + ")");
    }
    return sql("""
    (select _member_id, _moment as _at, cast(null as timestamp) as _until, min(_state) as _state, min(_first) as _first, max(_read) as _read, {values}
     from {candidates} c group by _member_id, _moment)
    """)
        .with(
            "values",
            each(values.entrySet(), value -> value.getValue() + " as " + quote(value.getKey())))
        .with("candidates", candidates(observations))
        .text();
  }

  /** The query of where each column of some members has its present value from, and why. */
  public String lineage(Object observations) {
    List<String> columns = new ArrayList<>();
    for (Column column : dimension.columns()) {
      for (Survival block : blocks) {
        if (block.columns().contains(column.name())) {
          columns.add(
              sql("""
              select {place} as _place, {name} as "column", cast({column} as varchar) as value, case when {given} then {record} end as "from record",
                case when {given} then _since{block} end as "since (UTC)", {rule} as rule
              from present qualify row_number() over (partition by _member_id order by {order}) = 1
              """)
                  .with("place", columns.size())
                  .with("name", literal(column.name()))
                  .with("column", quote(column.name()))
                  .with("given", isGiven(block))
                  .with("record", joined(key(), ", "))
                  .with("block", blocks.indexOf(block))
                  .with("rule", literal(describe(block)))
                  .with("order", order(block))
                  .text());
        }
      }
    }
    return columns.isEmpty()
        ? "select 1 where false"
        : sql("""
        with present as materialized (select * from {candidates} c qualify _moment = max(_moment) over (partition by _member_id))
        select * exclude (_place) from {columns} l order by _place
        """)
            .with("candidates", candidates(observations))
            .with("columns", unionAll(columns))
            .text();
  }

  /** For each moment of a member, the observation that each of its records then stood at. */
  private String candidates(Object observations) {
    UnaryOperator<String> perBlock =
        text ->
            blocks.stream()
                .filter(block ->
                    !text.contains("_count")
                        || block.pick() == Survival.Pick.MOST_FREQUENT
                        || block.pick() == Survival.Pick.LEAST_FREQUENT)
                .map(block ->
                    ", "
                        + sql(text)
                            .with("n", blocks.indexOf(block))
                            .with("columns", names(block.columns()))
                            .with(
                                "changed",
                                anyOf(
                                    block.columns(),
                                    column ->
                                        "("
                                            + quote(column)
                                            + " is distinct from lag("
                                            + quote(column)
                                            + ") over record)"))
                            .text())
                .collect(joining());
    return sql("""
    (with marked as (
       select *, lead(_at) over record as _next{changes} from {observations} o window record as (partition by _key_id order by _at)),
     spans as (select *{since} from marked window record as (partition by _key_id order by _at)),
     standing as (
       select m._at as _moment, s.* from (select distinct _member_id, _at from {observations} o) m
       join spans s on s._member_id = m._member_id and s._at <= m._at and m._at < coalesce(s._next, 'infinity')
       qualify s._state = max(s._state) over (partition by s._member_id, m._at))
     select *{counts} from standing)
    """)
        .with("observations", observations)
        .with("changes", perBlock.apply("case when {changed} then _at end as _change{n}"))
        .with("since", perBlock.apply("max(_change{n}) over record as _since{n}"))
        .with(
            "counts",
            perBlock.apply(
                "count(*) over (partition by _member_id, _moment, {columns}) as _count{n}"))
        .text();
  }

  /**
   * The preferred record first. A value is as recent as its last change, however often it has come.
   */
  private String order(Survival block) {
    int number = blocks.indexOf(block);
    List<String> trust = trustOf(block);
    String trusted =
        trust.isEmpty()
            ? ""
            : "list_position(["
                + each(trust, Sql::literal)
                + "], "
                + SourceSystem.CODE_COLUMN
                + "), ";
    UnaryOperator<String> inTime =
        direction ->
            (block.order() == null ? "" : quote(block.order()) + direction)
                + "_since"
                + number
                + direction;
    String latest = inTime.apply(" desc nulls last, ");
    return isGiven(block)
        + " desc, "
        + switch (block.pick()) {
          case TRUSTED -> trusted + latest;
          case LATEST -> latest + trusted;
          case EARLIEST -> inTime.apply(" nulls last, ") + trusted;
          case LEAST_FREQUENT -> "_count" + number + ", " + trusted + latest;
          case MOST_FREQUENT -> "_count" + number + " desc, " + trusted + latest;
        }
        + names(key());
  }

  private String isGiven(Survival block) {
    return anyOf(
        block.columns(),
        name -> Field.of(Column.find(dimension.columns(), name).orElseThrow()).isGiven());
  }

  private List<String> trustOf(Survival block) {
    return concat(block.trust(), codes()).stream().distinct().toList();
  }

  /** Which record gives a member a column, in words; empty if the member works it out. */
  public Optional<String> ruleOf(String column) {
    return blocks.stream()
        .filter(block -> block.columns().contains(column))
        .findFirst()
        .map(this::describe);
  }

  private String describe(Survival block) {
    return switch (block.pick()) {
          case TRUSTED ->
              codes().isEmpty()
                  ? "the latest"
                  : "the first of " + String.join(", ", trustOf(block));
          case LATEST, EARLIEST, MOST_FREQUENT, LEAST_FREQUENT ->
              "the " + Screen.word(block.pick()).replace('_', ' ');
        }
        + (block.columns().size() > 1 ? ", as one of " + String.join(", ", block.columns()) : "");
  }

  private List<String> codes() {
    return dimension.systems().stream().map(SourceSystem::code).toList();
  }

  private List<String> key() {
    return dimension.key().stream().map(Column::name).toList();
  }

  private static String first(String value, String order) {
    return "first(" + value + " order by " + order + ")";
  }
}

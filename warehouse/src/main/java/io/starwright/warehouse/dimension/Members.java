package io.starwright.warehouse.dimension;

import static io.starwright.warehouse.sql.Sql.FIRST_MOMENT;
import static io.starwright.warehouse.sql.Sql.LAST_MOMENT;
import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.unionAll;
import static io.starwright.warehouse.sql.Sql.within;
import static io.starwright.warehouse.sql.Sql.without;
import static java.util.stream.Collectors.joining;

import io.starwright.config.model.Column;
import io.starwright.config.model.ColumnType;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.SourceSystem;
import io.starwright.warehouse.input.Expressions;
import io.starwright.warehouse.input.Feeds;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a dimension's observations by member: under all its keys, and with the members that the
 * model declares or an operator has filled in.
 */
final class Members {

  private static final List<String> MARKS =
      List.of("_member_id", "_at", "_until", "_state", "_first", "_read");

  private final Workspace workspace;
  private final Dimension dimension;
  private final List<Observations> mains;
  private final KeyMap keys;
  private final Settlements settlements;
  private final Map<String, Long> systemIds;

  /** Takes the inputs that bring members. */
  Members(
      Workspace workspace,
      Dimension dimension,
      List<Observations> mains,
      KeyMap keys,
      Settlements settlements,
      Map<String, Long> systemIds) {
    this.workspace = workspace;
    this.mains = mains;
    this.systemIds = systemIds;
    this.settlements = settlements;
    this.dimension = dimension;
    this.keys = keys;
  }

  private boolean hasDeclared() {
    return !dimension.members().isEmpty() || settlements.filled().isPresent();
  }

  void registerDeclared() {
    if (hasDeclared()) {
      keys.register(
          "(select " + KeyTable.asParts(keyColumns("")) + " from " + declaredValues() + " m)");
    }
  }

  private List<String> keyColumns(String alias) {
    return dimension.key().stream().map(part -> alias + quote(part.name())).toList();
  }

  private String declaredValues() {
    List<String> filled =
        settlements.filled().stream().map(rows -> "select * from " + rows).toList();
    List<String> listed =
        dimension.members().stream()
            .map(member ->
                "select "
                    + each(
                        dimension.columns(),
                        column ->
                            SqlColumn.of(column)
                                .holding(
                                    member.containsKey(column.name())
                                        ? literal(member.get(column.name()))
                                        : "null"))
                    + ", cast(null as bigint) as _decision_id")
            .toList();
    return unionAll(concat(listed, filled));
  }

  private String declared() {
    return sql("""
    (select * from (
       select m.*, k._member_id, row_number() over (partition by k._member_id order by m._decision_id nulls first) as _choice
       from {values} m join {keys} k on {match} where k._same_as = k._member_id) d
     where _choice = 1)
    """)
        .with("values", declaredValues())
        .with("keys", keys.all())
        .with("match", KeyTable.holds(keyColumns("m.")))
        .text();
  }

  /** The relation of each {@code _member_id} that is no mere placeholder; it may repeat. */
  String real() {
    return unionAll(
        hasDeclared()
            ? List.of(seen(), "select _member_id from " + declared() + " m")
            : List.of(seen()));
  }

  private String seen() {
    return "select _member_id from "
        + keys.withMembers(Observations.union(mains))
        + " o where _state <> 'unreadable'"
        + (keys.isIdentity() ? "" : " and (_state = 'live' or _key_id = _member_id)");
  }

  /**
   * The relation of {@code _key_id} and {@code _decision_id} for each member that only an operator
   * vouches for.
   */
  String onlyFilled() {
    return "(select _member_id as _key_id, _decision_id from "
        + without(declared(), "(" + seen() + ")", List.of("_member_id"))
        + " m where _decision_id is not null)";
  }

  /**
   * What each {@code _holder} of a member has had, and when. A matched member holds the values of
   * all its records, whether or not they survive.
   */
  String holdings() {
    if (!dimension.isMatched()) {
      return "(select *, 0 as _holder from " + observed(null) + " o)";
    }
    List<String> columns = mains.get(0).columns();
    String records = readable(mains, rows -> rows);
    return unionAll(
        concat(
            List.of(
                "select "
                    + names(concat(MARKS, columns))
                    + ", _key_id as _holder from "
                    + records
                    + " o"),
            unobserved(records, rows -> rows, columns)
                .map(query -> "select *, 0 from (" + query + ") d")
                .stream()
                .toList()));
  }

  /** What the inputs that bring members have observed. */
  String observed(@Nullable Rows scope) {
    return observed(mains.get(0), scope);
  }

  /**
   * An input's observations, one for each member and time.
   *
   * @param scope the members to read; null for all
   */
  String observed(Observations input, @Nullable Rows scope) {
    UnaryOperator<String> scoped =
        rows -> scope == null ? rows : within(rows, scope, List.of("_member_id"));
    String columns = names(concat(MARKS, input.columns()));
    String rows = readable(input.input().isMain() ? mains : List.of(input), scoped);
    if (dimension.isMatched()) {
      // The few that a day touches are read several times, and are best found once.
      rows =
          survivors(
              scope == null
                  ? rows
                  : workspace
                      .database()
                      .work("observed", "select * from " + rows + " o")
                      .relation(),
              columns);
    } else if (!keys.isIdentity()) {
      // The rows of an old key tell the member's story until its own begin. The end of the old key
      // is not the member's end.
      rows =
          sql("""
          (select * from (
             select *, min(case when _key_id = _member_id then _at end) over (partition by _member_id) as _own_since,
               row_number() over (partition by _member_id, _at order by case when _key_id = _member_id then 0 else 1 end, _key_id desc) as _choice
             from {rows} o where _key_id = _member_id or _state = 'live') n
           where _choice = 1 and (_key_id = _member_id or _own_since is null or _at < _own_since))
          """)
              .with("rows", rows)
              .text();
    }
    List<String> queries = new ArrayList<>(List.of("select " + columns + " from " + rows + " o"));
    unobserved(rows, scoped, input.columns()).ifPresent(queries::add);
    return unionAll(queries);
  }

  /** The observations of some inputs that have values, each with its {@code _member_id}. */
  private String readable(List<Observations> inputs, UnaryOperator<String> scoped) {
    return "(select * from "
        + scoped.apply(keys.withMembers(Observations.union(inputs)))
        + " o where _state <> 'unreadable')";
  }

  /** The query of an observation for each declared member that has none. */
  private Optional<String> unobserved(
      String observations, UnaryOperator<String> scoped, List<String> columns) {
    if (!hasDeclared()) {
      return Optional.empty();
    }
    return Optional.of(
        sql("select _member_id, {first} as _at, cast(null as timestamp) as _until, 'live' as"
                + " _state, {always} as _first, {always} as _read, {columns} from {declared} m")
            .with("first", FIRST_MOMENT)
            .with("always", Integer.MAX_VALUE)
            .with("columns", names(columns))
            .with(
                "declared", without(scoped.apply(declared()), observations, List.of("_member_id")))
            .text());
  }

  /** Most members have one record, whose observations are theirs as they stand. */
  private String survivors(String observations, String columns) {
    String rows = observations;
    if (dimension.hasSystems()) {
      String code = SourceSystem.CODE_COLUMN;
      rows =
          sql("(select {others}, cast(case {code} {ids} end as bigint) as {mask}, {code} as {codes}"
                  + " from {rows} o)")
              .with(
                  "others",
                  names(
                      concat(
                          MARKS,
                          List.of("_key_id"),
                          dimension.recordColumns().stream().map(Column::name).toList())))
              .with("code", code)
              .with(
                  "ids",
                  dimension.systems().stream()
                      .map(system ->
                          "when "
                              + literal(system.code())
                              + " then "
                              + systemIds.get(system.code()))
                      .collect(joining(" ")))
              .with("mask", SourceSystem.MASK_COLUMN)
              .with("codes", SourceSystem.CODES_COLUMN)
              .with("rows", observations)
              .text();
    }
    if (keys.isIdentity()) {
      return rows;
    }
    Database database = workspace.database();
    List<String> member = List.of("_member_id");
    Rows shared =
        database.work(
            "shared",
            "select * from " + database.fetch(within(rows, keys.sharedMembers(), member)) + " o");
    Rows picked =
        database.work("picked", "select * from " + new Survivorship(dimension).of(shared) + " s");
    database.discard(shared);
    String computed =
        new Expressions(workspace, Feeds.ofAttributes(dimension)).recompute(picked.relation());
    return unionAll(
        Stream.of(without(rows, keys.sharedMembers(), member), computed)
            .map(part -> "select " + columns + " from " + part + " o")
            .toList());
  }

  /** The query of a placeholder version for each {@code _member_id} in a relation. */
  String placeholders(Object members, List<SqlColumn> attributes) {
    Function<String, String> value =
        name -> {
          Optional<Column> column = Column.find(dimension.columns(), name);
          int part = column.map(dimension.key()::indexOf).orElse(-1);
          return part >= 0
              ? "k._part" + (part + 1)
              : column.filter(found -> found.type().equals(ColumnType.TEXT)).isPresent()
                  ? "'N/A'"
                  : "null";
        };
    return sql("""
    select m._member_id, {first} as valid_from, {last} as valid_to, false as is_deleted, {values}
    from {members} m join {keys} k on k._key_id = m._member_id
    """)
        .with("first", FIRST_MOMENT)
        .with("last", LAST_MOMENT)
        .with("values", each(attributes, column -> column.holding(value.apply(column.name()))))
        .with("members", members)
        .with("keys", keys.table().all())
        .text();
  }
}

package io.starwright.warehouse.audit;

import static io.starwright.warehouse.sql.Sql.anyOf;
import static io.starwright.warehouse.sql.Sql.asText;
import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.config.model.Column;
import io.starwright.config.model.Delivery;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.Project;
import io.starwright.config.model.SourceSystem;
import io.starwright.warehouse.change.Journal;
import io.starwright.warehouse.dimension.SpecialMembers;
import io.starwright.warehouse.input.Feed;
import io.starwright.warehouse.ledger.Ledger;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.Sql;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TableName;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Erases one member's attributes from the warehouse, before-images included. Its keys and versions
 * stay, so its facts and all totals stay too. It is no load, and cannot be undone.
 */
public final class Erasure {

  /**
   * What was erased, so that the same can be done to files.
   *
   * @param keys every key of the dimension's forgotten members, as the text of each part
   * @param values the member's attribute values that are specific enough to be searched for in free
   *     text
   */
  public record Erased(List<List<String>> keys, Set<String> values) {}

  private final Database database;
  private final Project project;
  private final Dimension dimension;
  private final StoredTarget target;
  private final Set<String> kept = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
  private final Set<String> values = new HashSet<>();

  public Erasure(Database database, Project project, Dimension dimension) {
    this.database = database;
    this.project = project;
    this.dimension = dimension;
    this.target = StoredTarget.of(database, "dimension", dimension.name());
    kept.addAll(Dimension.SYSTEM_COLUMNS);
    if (dimension.hasSystems()) {
      kept.addAll(List.of(SourceSystem.MASK_COLUMN, SourceSystem.CODES_COLUMN));
    }
    concat(List.of(dimension.name()), dimension.was())
        .forEach(name -> kept.addAll(List.of(name + "_key", name + "_durable_key")));
    dimension
        .lastingColumns()
        .forEach(part -> kept.addAll(concat(List.of(part.name()), part.was())));
    dimension.outriggers().stream()
        .filter(outrigger -> dimension.lastingColumns().containsAll(outrigger.columns()))
        .forEach(outrigger -> kept.add(outrigger.keyColumn()));
    // A key column has had other names, and a before-image may have it under any of them.
    for (TableName definitions : Journal.copiesOf(database, Ledger.TARGETS.name())) {
      database
          .texts(
              "select identity from " + definitions + " where target_id = " + literal(target.id()))
          .forEach(key -> kept.addAll(key.lines().toList()));
    }
  }

  /** Whether the warehouse has ever heard of a key. */
  public boolean knows(List<String> key) {
    return !target.keysOfMember(dimension, key).isEmpty()
        || database.hasRows(
            "etl.quarantined_rows",
            "target_id = " + literal(target.id()) + " and row_key = " + typedKey(key));
  }

  private String typedKey(List<String> key) {
    return database
        .texts("select " + Feed.normalText(dimension, target.typed(dimension.key(), key)))
        .stream()
        .filter(Objects::nonNull)
        .findFirst()
        .map(Sql::literal)
        .orElse("cast(null as varchar)");
  }

  /** Erases the member. The caller holds the transaction. */
  public Erased erase(List<String> key) {
    Rows keys = target.keysOfMember(dimension, key);
    Rows texts =
        database.work(
            "keys",
            "select "
                + typedKey(key)
                + " as natural_key union "
                + StoredTarget.quarantineKeys(dimension, keys));
    database.execute(
        "insert into etl.forgotten select ?, natural_key, ? from "
            + texts
            + " where natural_key not in (select natural_key from etl.forgotten where target_id ="
            + " ?)",
        target.id(),
        Instant.now(),
        target.id());
    String isItsKey = "_key_id in (select _key_id from " + keys + ")";
    for (TableName table : starTables()) {
      blank(
          table,
          columns ->
              columns.stream()
                  .filter(name -> name.endsWith("_durable_key") && kept.contains(name))
                  .findFirst()
                  .map(member -> quote(member) + " in (select _key_id from " + keys + ")")
                  .orElseGet(() -> hasKey(table, columns, texts)));
    }
    for (TableName table : internalTables("observations%")) {
      blank(table, columns -> isItsKey);
    }
    for (TableName table : internalTables("waiting%")) {
      blank(table, columns -> hasKey(table, columns, texts));
    }
    eraseRecords(keys, isItsKey);
    eraseAlternateKeys(keys);
    new CopiedAttributes(database, target.id(), kept).erase(internalTables("versions"), keys);
    new Quotations(database, dimension, target).erase(texts, values);
    List<List<String>> forgotten = eraseStaged();
    StoredAggregates.eraseImages(database, target.table());
    return new Erased(forgotten, values);
  }

  /** The pairs that it has matched in stay, so that its records stay one member. */
  private void eraseRecords(Rows keys, String isItsKey) {
    namesSoFar().stream()
        .flatMap(name -> copiesOf(Dimension.LANDING_PREFIX + name).stream())
        .forEach(table -> blank(table, columns -> isItsKey));
    internalTables("prepared")
        .forEach(table -> database.execute("delete from " + table + " where " + isItsKey));
    Function<List<String>, String> isAtEither =
        ends -> anyOf(ends, end -> end + " in (select _key_id from " + keys + ")");
    Journal.copiesOf(database, Ledger.DOUBTS.name())
        .forEach(table ->
            database.execute(
                "delete from "
                    + table
                    + " where target_id = ? and "
                    + isAtEither.apply(List.of("left_id", "right_id")),
                target.id()));
    internalTables("links")
        .forEach(table ->
            database.execute(
                "delete from "
                    + table
                    + " where not _is_match and "
                    + isAtEither.apply(List.of("_left", "_right"))));
  }

  /** Every name that the dimension has had. */
  private List<String> namesSoFar() {
    return Journal.copiesOf(database, Ledger.TARGETS.name()).stream()
        .flatMap(definitions ->
            database
                .texts(
                    "select name from "
                        + definitions
                        + " where target_id = "
                        + literal(target.id()))
                .stream())
        .distinct()
        .toList();
  }

  /** The dimension's table and its before-images, under every name that it has had. */
  private List<TableName> starTables() {
    return Journal.copiesOf(database, Ledger.TARGETS.name()).stream()
        .flatMap(definitions ->
            database
                .list(
                    "select table_schema, table_name from " + definitions + " where target_id = ?",
                    row -> new TableName(row.getString(1), row.getString(2)),
                    target.id())
                .stream())
        .flatMap(name -> Journal.copiesOf(database, name).stream())
        .distinct()
        .filter(this::exists)
        .toList();
  }

  private List<TableName> internalTables(String purpose) {
    return internalNames(purpose).stream().flatMap(name -> copiesOf(name).stream()).toList();
  }

  private List<TableName> copiesOf(String internalName) {
    return Journal.copiesOf(database, TableName.etl(internalName)).stream()
        .filter(this::exists)
        .toList();
  }

  private List<String> internalNames(String purpose) {
    return database.texts(
        sql("""
        select distinct table_name from (select table_schema, table_name from etl.owned_tables union all select table_schema, lower(table_name) from etl.changes) t
        where table_schema = 'etl' and starts_with(table_name, {prefix}) and substr(table_name, length({prefix}) + 1) like {purpose}
        """)
            .with("prefix", literal(target.id() + "__"))
            .with("purpose", literal(purpose))
            .text());
  }

  private boolean exists(TableName table) {
    return database.catalog().has(table);
  }

  /** True of a row whose key, under whichever names the table has it, is one of the member's. */
  private String hasKey(TableName table, List<String> columns, Rows texts) {
    List<String> parts =
        dimension.key().stream()
            .flatMap(part ->
                concat(List.of(part.name()), part.was()).stream()
                    .filter(columns::contains)
                    .limit(1)
                    .map(Sql::quote))
            .toList();
    return parts.size() < dimension.key().size()
        ? "false"
        : Spellings.among(database, table, dimension, parts, texts);
  }

  /** Empties every column that is neither a key nor Starwright's own. */
  private void blank(TableName table, Function<List<String>, String> isMember) {
    List<SqlColumn> columns = database.describe("select * from " + table);
    List<String> names = SqlColumn.namesOf(columns);
    // An adopted table has columns of its own for keys and validity, which nothing here can tell
    // from attributes.
    List<SqlColumn> attributes =
        columns.stream()
            .filter(column -> !column.name().startsWith("_") && !kept.contains(column.name()))
            .filter(column ->
                names.contains("load_id")
                    || names.contains("_read")
                    || column.type().equals("VARCHAR")
                    || Column.find(dimension.columns(), column.name()).isPresent())
            .toList();
    blank(table, attributes, isMember.apply(names));
  }

  /** An outrigger's key stays valid, also in a before-image from when the model had other ones. */
  private String erased(SqlColumn column) {
    boolean isKey =
        column.name().endsWith("_key")
            && column.type().equals("BIGINT")
            && Column.find(dimension.columns(), column.name()).isEmpty();
    return isKey ? String.valueOf(SpecialMembers.NONE) : "null";
  }

  private void blank(TableName table, List<SqlColumn> columns, String condition) {
    for (SqlColumn column : columns) {
      if (column.type().equals("VARCHAR")) {
        values.addAll(
            database.texts(
                sql("select distinct {column} from {table} where {condition} and length({column}) >"
                        + " 3")
                    .with("column", quote(column.name()))
                    .with("table", table)
                    .with("condition", condition)
                    .text()));
      }
    }
    if (!columns.isEmpty()) {
      database.execute(
          "update "
              + table
              + " set "
              + each(columns, column -> quote(column.name()) + " = " + erased(column))
              + " where "
              + condition);
    }
  }

  /**
   * An alternate key is an attribute too. Facts that named the member by it move to the unknown
   * member at the next load.
   */
  private void eraseAlternateKeys(Rows keys) {
    for (String name : internalNames("by_%_owners")) {
      copiesOf(name)
          .forEach(owners -> eraseAlternateKeys(keys, owners, name.replaceFirst("_owners$", "")));
    }
  }

  private void eraseAlternateKeys(Rows keys, TableName owners, String values) {
    for (TableName table : copiesOf(values)) {
      String owned =
          "_key_id in (select _key_id from "
              + owners
              + " where _member_id in (select _key_id from "
              + keys
              + "))";
      blank(
          table,
          database.describe("select * from " + table).stream()
              .filter(column -> column.name().startsWith("_part"))
              .toList(),
          owned);
      for (TableName missing : Journal.copiesOf(database, Ledger.MISSING_KEYS.name())) {
        database.execute(
            "update "
                + missing
                + " set natural_key = ? where dimension_id = ? and key_set <> '' and key_id in"
                + " (select _key_id from "
                + table
                + " where "
                + owned
                + ")",
            Ledger.ERASED,
            target.id());
      }
    }
  }

  /**
   * Erases all forgotten members from persistent staging, where a load may have brought them back,
   * and returns their keys.
   */
  public List<List<String>> eraseStaged() {
    List<List<String>> keys =
        database
            .texts(
                "select natural_key from etl.forgotten where target_id = " + literal(target.id()))
            .stream()
            .map(text -> List.of(text.split("\u001f", -1)))
            .toList();
    for (PersonalColumns personal : PersonalColumns.of(project, dimension)) {
      TableName staged = new TableName(target.table().schema(), personal.table().stagingTable());
      if (personal.table().delivery().staging() != Delivery.Staging.PERSISTENT
          || personal.normalKeys(keys).isEmpty()
          || !exists(staged)) {
        continue;
      }
      for (TableName table : Journal.copiesOf(database, staged)) {
        List<SqlColumn> columns =
            database.describe("select * from " + table).stream()
                .filter(column -> !column.name().startsWith("_"))
                .toList();
        List<String> names = SqlColumn.namesOf(columns);
        Optional<List<Integer>> positions = personal.keyIn(names);
        if (positions.isEmpty()) {
          database.execute("delete from " + table);
          continue;
        }
        blank(
            table,
            columns.stream().filter(column -> personal.isErased(column.name())).toList(),
            Spellings.of(
                database,
                table,
                positions.get().stream().map(position -> quote(names.get(position))).toList(),
                texts ->
                    asText(
                            IntStream.range(0, texts.size())
                                .mapToObj(i -> personal.normalInSql(texts.get(i), i))
                                .toList())
                        + " in ("
                        + each(
                            personal.normalKeys(keys), key -> literal(String.join("\u001f", key)))
                        + ")"));
      }
    }
    return keys;
  }
}

package io.starwright.warehouse.trino;

import static io.starwright.warehouse.sql.Sql.literal;
import static java.util.stream.Collectors.toMap;

import io.starwright.config.syntax.Entry;
import io.starwright.warehouse.sql.Catalog;
import io.starwright.warehouse.sql.Comments;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Layout;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TableName;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The ledger's tables in PostgreSQL and all others on Iceberg, where a name is only an entry in the
 * {@link Register}.
 */
final class TrinoCatalog implements Catalog {

  private final Database database;
  private final Catalog ledger;
  private final Coordinator trino;
  private final Lake lake;
  private final Housekeeping housekeeping;
  private final Views views;
  private final String schema;
  private final Placement placement;

  TrinoCatalog(
      Database database,
      Catalog ledger,
      Housekeeping housekeeping,
      Views views,
      String schema,
      Placement placement) {
    this.placement = placement;
    this.views = views;
    this.database = database;
    this.ledger = ledger;
    this.trino = housekeeping.trino();
    this.lake = housekeeping.lake();
    this.housekeeping = housekeeping;
    this.schema = schema;
  }

  /**
   * Other people's tables beside the star are listed without their columns, so that no view takes
   * their place.
   */
  @Override
  public Map<TableName, Entry> tables() {
    Map<TableName, Entry> tables = new HashMap<>(inStarSchema(trino));
    tables.putAll(registered());
    return tables;
  }

  /**
   * Trino takes long over its first answer, and a load whose tables are all there need not wait for
   * that.
   */
  @Override
  public Function<TableName, Optional<Entry>> finder() {
    Map<TableName, Entry> registered = registered();
    Supplier<Map<TableName, Entry>> listed = trino.errands().ask(this::inStarSchema);
    views.checkLater(() ->
        registered.keySet().stream()
            .filter(this::isInStarSchema)
            .allMatch(listed.get()::containsKey));
    placement.expectCopies();
    return name ->
        Optional.ofNullable(registered.get(name))
            .or(() ->
                isInStarSchema(name)
                    ? Optional.ofNullable(listed.get().get(name))
                    : Optional.empty());
  }

  private boolean isInStarSchema(TableName table) {
    return table.schema().equalsIgnoreCase(schema);
  }

  private Map<TableName, Entry> inStarSchema(Coordinator session) {
    return session
        .texts(
            "select table_name from information_schema.tables where table_schema = "
                + literal(schema.toLowerCase(Locale.ROOT)))
        .stream()
        .map(name -> new TableName(schema, name))
        .collect(toMap(TableName::folded, table -> new Entry(table, List.of())));
  }

  private Map<TableName, Entry> registered() {
    Map<TableName, Entry> tables = new HashMap<>(ledger.tables());
    tables.keySet().removeIf(table -> !table.isInternal());
    tables.putAll(onIceberg(true));
    return tables;
  }

  @Override
  public Map<TableName, Entry> beforeImages() {
    Map<TableName, Entry> images = new HashMap<>(ledger.beforeImages());
    images.putAll(onIceberg(false));
    return images;
  }

  private Map<TableName, Entry> onIceberg(boolean shown) {
    return lake.tables().stream()
        .filter(table -> table.isShown() == shown)
        .collect(
            toMap(
                table -> table.name().folded(), table -> new Entry(table.name(), table.columns())));
  }

  @Override
  public boolean has(TableName table) {
    return lake.find(table).isPresent() || ledger.has(table);
  }

  /** A comment takes a statement for each column, and ends with its view. So none is set. */
  @Override
  public Map<String, Comments> comments(String schema) {
    return Map.of();
  }

  @Override
  public void comment(TableName table, Comments comments) {}

  @Override
  public long bytesOnDisk(Collection<TableName> tables) {
    List<String> sizes =
        tables.stream()
            .flatMap(name -> lake.find(name).stream())
            .filter(table -> table.retirement() == null)
            .map(table ->
                "select sum(file_size_in_bytes) from "
                    + new TableName(LakeTable.STORES, table.store() + "$files"))
            .toList();
    return sizes.stream()
            .mapToLong(query -> trino.query(query, Database.each(row -> row.getLong(1))).get(0))
            .sum()
        + ledger.bytesOnDisk(tables.stream().filter(name -> lake.find(name).isEmpty()).toList());
  }

  @Override
  public boolean holdsNul() {
    return ledger.holdsNul();
  }

  @Override
  public void createSchema(String schema) {
    ledger.createSchema(schema);
  }

  @Override
  public void create(TableName table, List<SqlColumn> columns, Layout layout) {
    database.transaction(() -> lake.create(table, columns));
  }

  @Override
  public void exchange(Map<TableName, TableName> outgoing, Map<TableName, TableName> incoming) {
    database.transaction(
        () -> Stream.of(outgoing, incoming).forEach(moves -> moves.forEach(this::rename)));
  }

  private void rename(TableName from, TableName to) {
    LakeTable table =
        lake.find(from)
            .orElseThrow(() ->
                new LoadFailure(
                    "On Trino, Starwright cannot take over the table " + from.name() + " yet."));
    lake.drop(from);
    lake.put(table.named(to));
  }

  @Override
  public void expireSnapshots() {
    placement.expectNoCopies();
    housekeeping.roundIfDue();
  }
}

package io.starwright.warehouse.evolution;

import io.starwright.config.model.Scd;
import io.starwright.warehouse.change.Table;
import io.starwright.warehouse.ledger.Ledger;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.TableName;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the warehouse remembers of a dimension, fact or aggregate.
 *
 * @param id names its tables in {@code etl}, and outlives a change of name
 * @param identity how its rows are told apart: the key's columns, or the mode
 * @param digest changes whenever stored rows must be derived again
 */
record Definition(
    String id,
    Kind kind,
    String name,
    TableName table,
    List<String> identity,
    String digest,
    List<Part> parts,
    Remarks remarks) {

  /**
   * What readers of the ledger need to know without the model.
   *
   * @param query how an aggregate is computed from the published tables; empty for other tables
   * @param summaryQuery the same for its {@link io.starwright.warehouse.star.Summary}
   * @param keyReadings a line for each input that brings rows: its name, and what stands for how it
   *     gets its key
   */
  record Remarks(
      String query, String summaryQuery, @Nullable Long staleAfterSeconds, String keyReadings) {

    /** Whether an input that both have gets its key in another way. */
    boolean readsKeysUnlike(Remarks other) {
      return keyReadings
          .lines()
          .anyMatch(own ->
              other
                  .keyReadings
                  .lines()
                  .anyMatch(line ->
                      !line.equals(own)
                          && line.startsWith(own.substring(0, own.indexOf(' ') + 1))));
    }
  }

  enum Kind {
    DIMENSION,
    FACT,
    BRIDGE,
    HIERARCHY,
    JUNK,
    AGGREGATE;

    /** Whether its rows can always be worked out again from those of another table. */
    boolean isDerived() {
      return this == HIERARCHY || this == JUNK || this == AGGREGATE;
    }

    String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * A declared column or a reference.
   *
   * @param type a column's type, or what a reference points to
   * @param addedIn the load that added it to a table that already existed; zero if it was always
   *     there
   */
  record Part(
      String name,
      boolean isReference,
      String type,
      Scd scd,
      String input,
      String expression,
      int addedIn,
      String originalName) {

    /** What a reference to a junk dimension points to. */
    static final String JUNK = "junk";

    Part addedIn(int loadId) {
      return new Part(name, isReference, type, scd, input, expression, loadId, name);
    }

    Part continuing(Part earlier) {
      return new Part(
          name, isReference, type, scd, input, expression, earlier.addedIn, earlier.originalName);
    }

    /** The columns that the table has for it. */
    List<String> tableColumns() {
      if (isReference) {
        return List.of(name + "_key", "_" + name + "_id");
      }
      return scd == Scd.WITH_PREVIOUS ? List.of(name, "previous_" + name) : List.of(name);
    }
  }

  /** This definition, as the next stage of a stored one. */
  Definition continuing(String storedId, List<Part> carriedParts) {
    return new Definition(storedId, kind, name, table, identity, digest, carriedParts, remarks);
  }

  /** The same for the table that its source's rows go to: in {@code etl}, if it is a bridge. */
  Definition ofSourceRows() {
    return kind == Kind.BRIDGE
        ? new Definition(
            id, kind, name, TableName.etl(id, "pairs"), identity, digest, parts, remarks)
        : this;
  }

  Definition identifiedBy(List<String> columns) {
    return new Definition(id, kind, name, table, columns, digest, parts, remarks);
  }

  Optional<Part> part(String partName, boolean isReference) {
    return parts.stream()
        .filter(part -> part.name().equalsIgnoreCase(partName) && part.isReference() == isReference)
        .findFirst();
  }

  static List<Definition> readAll(Database database) {
    Map<String, List<Part>> parts = new HashMap<>();
    database
        .list(
            "select * from etl.target_columns order by kind, name",
            row ->
                Map.entry(
                    row.getString("target_id"),
                    new Part(
                        row.getString("name"),
                        row.getString("kind").equals("reference"),
                        row.getString("type"),
                        Scd.of(row.getInt("scd")),
                        row.getString("input"),
                        row.getString("expression"),
                        row.getInt("added_in"),
                        row.getString("original_name"))))
        .forEach(part ->
            parts.computeIfAbsent(part.getKey(), id -> new ArrayList<>()).add(part.getValue()));
    return database.list(
        "select * from etl.targets order by target_id",
        row ->
            new Definition(
                row.getString("target_id"),
                Kind.valueOf(row.getString("kind").toUpperCase(Locale.ROOT)),
                row.getString("name"),
                new TableName(row.getString("table_schema"), row.getString("table_name")),
                row.getString("identity").lines().toList(),
                row.getString("definition"),
                parts.getOrDefault(row.getString("target_id"), List.of()),
                new Remarks(
                    row.getString("query"),
                    row.getString("summary_query"),
                    row.getObject("stale_after_seconds", Long.class),
                    row.getString("key_readings"))));
  }

  static void writeAll(Workspace workspace, List<Definition> definitions) {
    write(
        workspace,
        Ledger.TARGETS,
        definitions.stream()
            .map(target ->
                Arrays.<@Nullable Object>asList(
                    target.id,
                    target.kind.word(),
                    target.name,
                    target.table.schema(),
                    target.table.name(),
                    String.join("\n", target.identity),
                    target.digest,
                    target.remarks.query,
                    target.remarks.summaryQuery,
                    target.remarks.staleAfterSeconds,
                    target.remarks.keyReadings))
            .toList());
    write(
        workspace,
        Ledger.TARGET_COLUMNS,
        definitions.stream()
            .flatMap(target ->
                target.parts.stream()
                    .map(part ->
                        List.<Object>of(
                            target.id,
                            part.name,
                            part.isReference ? "reference" : "column",
                            part.type,
                            part.scd.number(),
                            part.input,
                            part.expression,
                            part.addedIn,
                            part.originalName)))
            .toList());
  }

  private static void write(
      Workspace workspace, Table table, List<? extends List<? extends @Nullable Object>> rows) {
    workspace
        .ledger(table)
        .synchronize(
            "true", workspace.database().upload("definitions", table.valueColumns(), rows));
  }

  boolean isSameAs(Definition other) {
    return equals(
            new Definition(
                other.id,
                other.kind,
                other.name,
                other.table,
                other.identity,
                other.digest,
                parts,
                other.remarks))
        && Set.copyOf(parts).equals(Set.copyOf(other.parts));
  }
}

package io.starwright.warehouse.quality;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.starwright.config.model.SourceTable;
import io.starwright.warehouse.input.ColumnNames;
import io.starwright.warehouse.ledger.Ledger;
import io.starwright.warehouse.ledger.Workspace;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Tells of the columns that a source table has gained or lost, whether or not the model reads them.
 */
public final class SourceColumns {

  private static final String SEPARATOR = "\u001f";

  private final Workspace workspace;
  private final Map<String, List<String>> latest = new LinkedHashMap<>();
  private final Set<String> changed = new LinkedHashSet<>();

  public SourceColumns(Workspace workspace) {
    this.workspace = workspace;
    workspace
        .database()
        .list(
            "select source_table, names from etl.source_columns",
            row -> Map.entry(row.getString(1), List.of(row.getString(2).split(SEPARATOR, -1))))
        .forEach(table -> latest.put(table.getKey(), table.getValue()));
  }

  /** Takes the header of a table's next new file. Order and letter case make no difference. */
  public void observe(SourceTable table, String place, List<String> header) {
    List<String> names = header.stream().filter(name -> !name.isBlank()).toList();
    List<String> before = latest.put(table.qualifiedName(), names);
    List<String> news = new ArrayList<>();
    if (before != null) {
      onlyIn(names, before).ifPresent(added -> news.add("has gained " + added));
      onlyIn(before, names).ifPresent(missing -> news.add("has lost " + missing));
    }
    if (!news.isEmpty()) {
      workspace.findings().note(table.qualifiedName() + " " + String.join(", and ", news) + place);
    }
    if (before == null || !news.isEmpty()) {
      changed.add(table.qualifiedName());
    }
  }

  private static Optional<String> onlyIn(List<String> names, List<String> others) {
    Set<String> known = others.stream().map(ColumnNames::fold).collect(toSet());
    List<String> rest =
        names.stream().filter(name -> !known.contains(ColumnNames.fold(name))).toList();
    return rest.isEmpty()
        ? Optional.empty()
        : Optional.of(
            (rest.size() == 1 ? "the column " : "the columns ")
                + rest.stream().limit(20).map(name -> "'" + name + "'").collect(joining(", "))
                + (rest.size() > 20 ? ", ..." : ""));
  }

  public void save() {
    if (!changed.isEmpty()) {
      workspace
          .ledger(Ledger.SOURCE_COLUMNS)
          .put(
              workspace
                  .database()
                  .upload(
                      "headers",
                      Ledger.SOURCE_COLUMNS.valueColumns(),
                      changed.stream()
                          .map(table ->
                              List.of(
                                  table, String.join(SEPARATOR, requireNonNull(latest.get(table)))))
                          .toList()));
    }
  }
}

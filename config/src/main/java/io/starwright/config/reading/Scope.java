package io.starwright.config.reading;

import io.starwright.config.model.Column;
import io.starwright.config.syntax.Entry;
import io.starwright.config.syntax.Problems;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What the rules for one input's rows can name: its declared columns and, in a fact, the
 * references.
 *
 * @param roles those of the references that lead to a declared dimension
 * @param isWhole whether all could be read; if not, a name may be unknown through a reported
 *     mistake
 */
record Scope(
    List<Column> columns,
    List<String> references,
    List<String> roles,
    boolean isWhole,
    Problems problems) {

  static Scope ofColumns(List<Column> columns, boolean isWhole, Problems problems) {
    return new Scope(columns, List.of(), List.of(), isWhole, problems);
  }

  private List<String> columnNames() {
    return columns.stream().map(Column::name).toList();
  }

  private boolean isAmong(String name, List<String> valid, int line) {
    if (!valid.contains(name) && isWhole) {
      problems.unknown(line, "column", name, valid);
    }
    return valid.contains(name);
  }

  Optional<Column> column(Entry name) {
    return name.text()
        .filter(text -> isAmong(text, columnNames(), name.line()))
        .flatMap(text -> Column.find(columns, text));
  }

  /** The columns that a list names; empty if it has a mistake. */
  Optional<List<Column>> columns(Entry list) {
    return listed(list, 1, columnNames())
        .map(names -> names.stream().flatMap(name -> Column.find(columns, name).stream()).toList());
  }

  /** Whether a column or a reference has a name. */
  boolean has(String name, int line) {
    return isAmong(name, allNames(), line);
  }

  /** The columns and references that a list names; empty if it has a mistake. */
  Optional<List<String>> names(Entry list, int fewest) {
    return listed(list, fewest, allNames());
  }

  private List<String> allNames() {
    return Stream.concat(columnNames().stream(), references.stream()).toList();
  }

  private Optional<List<String>> listed(Entry list, int fewest, List<String> valid) {
    List<String> names = list.texts().stream().distinct().toList();
    if (names.size() < fewest) {
      problems.add(
          list.line(),
          "'" + list.name() + "' names too few columns",
          "list at least " + fewest + " of: " + String.join(", ", valid));
    }
    return Optional.of(names.stream().filter(name -> isAmong(name, valid, list.line())).toList())
        .filter(found -> found.size() == names.size() && found.size() >= fewest);
  }
}

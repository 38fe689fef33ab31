package io.starwright.config.model;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** The {@code sql} of a table's computed columns, by the column's name. */
public record Formulas(Map<String, String> byColumn) {

  public static Formulas of(List<Column> columns) {
    Map<String, String> formulas = new HashMap<>();
    for (Column column : columns) {
      if (column.origin() instanceof Origin.Computed computed) {
        formulas.put(column.name(), computed.expression().sql());
      }
    }
    return new Formulas(formulas);
  }

  /** The columns that read a name such as {@code product.cost}, be it through other columns. */
  public Set<String> dependingOn(Predicate<SqlWords.Qualified> isMeant) {
    Set<String> found = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    int before;
    do {
      before = found.size();
      byColumn.forEach((column, sql) -> {
        if (new SqlWords(sql).qualified().stream().anyMatch(isMeant)
            || new SqlWords(sql).columns().stream().anyMatch(found::contains)) {
          found.add(column);
        }
      });
    } while (found.size() > before);
    return found;
  }
}

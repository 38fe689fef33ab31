package io.starwright.config.reading;

import io.starwright.config.syntax.Entry;
import io.starwright.config.syntax.Problems;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Rules for the names that become tables and columns. */
final class Names {

  private Names() {}

  static void requirePlain(Entry entry, String kind, Problems problems) {
    if (!entry.name().matches("\\p{L}[\\p{L}\\p{M}\\p{N}_]*")) {
      problems.add(
          entry.line(),
          "'" + entry.name() + "' cannot name a " + kind,
          "use letters, digits and _, and start with a letter");
    }
  }

  /** The columns of each index that a table asks for. */
  static List<List<String>> indexes(Entry table) {
    return table.get("indexes").children().stream()
        .map(Entry::texts)
        .filter(columns -> !columns.isEmpty())
        .distinct()
        .toList();
  }

  static void requireIndexedColumns(Entry table, List<String> columns, Problems problems) {
    indexes(table).stream()
        .flatMap(List::stream)
        .filter(name -> !columns.contains(name))
        .forEach(name -> problems.unknown(table.get("indexes").line(), "column", name, columns));
  }

  /** SQL does not tell names apart by their letter case. */
  static void requireDistinct(List<Entry> entries, Problems problems) {
    Map<String, Entry> seen = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (Entry entry : entries) {
      Entry first = seen.putIfAbsent(entry.name(), entry);
      if (first != null) {
        problems.add(
            entry.line(),
            "'"
                + entry.name()
                + "' differs from another name only in letter case: '"
                + first.name()
                + "' at "
                + problems.place(first.line()),
            "rename one of them");
      }
    }
  }

  /** Reports each name that a table would have twice, at the declared column if there is one. */
  static void requireDistinctColumns(List<String> columns, Entry declarations, Problems problems) {
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (String column : columns) {
      if (!seen.add(column)) {
        problems.add(
            declarations.get(column).line(),
            "the table would have two columns named '" + column + "'",
            "give the declared column another name; 'from' can still name the source column");
      }
    }
  }
}

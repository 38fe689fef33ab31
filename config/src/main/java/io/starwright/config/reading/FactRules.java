package io.starwright.config.reading;

import io.starwright.config.model.Attribute;
import io.starwright.config.model.AttributeColumns;
import io.starwright.config.model.Column;
import io.starwright.config.model.Fact;
import io.starwright.config.model.Screen;
import io.starwright.config.model.SqlWords;
import io.starwright.config.syntax.Entry;
import io.starwright.config.syntax.Problems;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Refuses the settings of a fact that ask for a column where it has no value. */
record FactRules(Entry entry, Fact fact, Problems problems) {

  /** Returns whether the fact's SQL is fit to be checked further. */
  boolean check() {
    int before = problems.inFileOrder().size();
    checkAttributeNames();
    checkAttributeColumns();
    checkFlags();
    checkScreens();
    return problems.inFileOrder().size() == before;
  }

  /** A column with the name of a reference may be followed by a dot too, and a function. */
  private void checkAttributeNames() {
    List<Attribute> readable = AttributeColumns.readable(fact);
    for (Entry column : entry.get("columns").children()) {
      Entry sql = column.get("sql");
      for (SqlWords.Qualified pair : new SqlWords(sql.text().orElse("")).qualified()) {
        String role = pair.qualifier().text();
        if (fact.sourceReferences().stream().anyMatch(one -> one.name().equalsIgnoreCase(role))
            && fact.declaredColumns().stream().noneMatch(one -> one.name().equalsIgnoreCase(role))
            && readable.stream().noneMatch(one -> AttributeColumns.isNamed(one, pair))) {
          problems.unknown(
              sql.line(),
              "attribute",
              role + "." + pair.name().text(),
              readable.stream().map(Attribute::path).toList());
        }
      }
    }
  }

  /** All that is decided of a row before it has its keys cannot depend on them. */
  private void checkAttributeColumns() {
    List<Entry> lists = settings(entry, "key", "slice", "at", "amount", "milestones");
    lists.add(entry.get("changed_at").get("from"));
    lists.addAll(settings(entry.get("duplicates"), "order_by", "alternate_keys"));
    List<Entry> conditions = settings(entry, "delete_when");
    for (String section : List.of("references", "columns", "screens")) {
      for (Entry child : entry.get(section).children()) {
        lists.addAll(settings(child, "by", "column", "unique", "hierarchy"));
        conditions.add(child.get("check"));
      }
    }
    entry.get("junk").children().forEach(junk -> lists.add(junk.get("columns")));
    List<Column> columns = fact.attributeColumns().columns();
    lists.forEach(list -> refuseEarly(list, among(columns, textsIn(list))));
    for (Entry condition : conditions) {
      String sql = condition.text().orElse("");
      refuseEarly(condition, among(columns, new SqlWords(sql).columns()));
      for (SqlWords.Qualified pair : new SqlWords(sql).qualified()) {
        refuseEarly(
            condition,
            AttributeColumns.readable(fact).stream()
                .filter(attribute -> AttributeColumns.isNamed(attribute, pair))
                .map(Attribute::path)
                .toList());
      }
    }
  }

  private void refuseEarly(Entry setting, List<String> names) {
    for (String name : names) {
      problems.add(
          setting.line(),
          "'" + setting.name() + "' cannot use '" + name + "', which changes with a dimension",
          "use columns that need only the source's row");
    }
  }

  private void checkFlags() {
    List<Entry> lists = settings(entry, "key", "slice", "at", "amount");
    lists.add(entry.get("snapshot").get("levels"));
    for (Entry list : lists) {
      for (String flag : among(fact.flags(), textsIn(list))) {
        problems.add(
            list.line(),
            "'" + list.name() + "' cannot use '" + flag + "', which moves to a junk dimension",
            "take it out of 'junk'");
      }
    }
  }

  private void checkScreens() {
    if (fact.mode() != Fact.Mode.ACCUMULATE) {
      return;
    }
    for (Screen screen : fact.rules().screens(Screen.Kind.STRUCTURE, Screen.Kind.AGGREGATE)) {
      if (screen.rejects()) {
        problems.add(
            screen.line(),
            "'" + screen.name() + "' sees accumulated facts, so it has no one row to reject",
            "use tag, ask or stop");
      }
    }
  }

  private static List<Entry> settings(Entry section, String... names) {
    return new ArrayList<>(Stream.of(names).map(section::get).toList());
  }

  private static List<String> textsIn(Entry entry) {
    return Stream.concat(
            entry.text().stream(),
            entry.children().stream().flatMap(child -> textsIn(child).stream()))
        .toList();
  }

  private static List<String> among(List<Column> columns, List<String> words) {
    return columns.stream()
        .map(Column::name)
        .filter(name -> words.stream().anyMatch(name::equalsIgnoreCase))
        .toList();
  }
}

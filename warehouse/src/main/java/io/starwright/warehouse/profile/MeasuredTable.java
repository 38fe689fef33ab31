package io.starwright.warehouse.profile;

import static java.util.stream.Collectors.toMap;

import io.starwright.config.model.ColumnType;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Sql;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A table's profile, with its rows still at hand for comparing it with others.
 *
 * @param samples some distinct values of each column, at random
 */
record MeasuredTable(
    TableProfile profile,
    ProfiledRows rows,
    Declarations declared,
    Map<String, List<String>> samples) {

  static MeasuredTable of(
      Database database, ProfiledRows rows, Declarations declared, int examples) {
    Map<String, ColumnMeter.Measured> measured = measureColumns(database, rows, declared);
    List<ColumnProfile> columns =
        measured.values().stream().map(ColumnMeter.Measured::profile).toList();
    List<String> notes = new ArrayList<>(rows.text().notes());
    Probe probe = new Probe(database, rows);
    // Dependencies go first, while the probe is still a fair sample.
    List<Dependency> dependencies =
        new DependencySearch(database, rows, probe, columns, examples).find(notes::add);
    List<CandidateKey> keys =
        new KeySearch(database, rows, probe, measured).find(declared, notes::add);
    return new MeasuredTable(
        new TableProfile(
            rows.text().content().source().qualifiedName(),
            rows.text().files(),
            rows.whole().count(),
            rows.isSampled(),
            rows.measured().count(),
            rows.ragged(),
            rows.text().headers(),
            columns,
            keys,
            dependencies,
            Hierarchies.of(columns, dependencies),
            List.copyOf(notes)),
        rows,
        declared,
        measured.entrySet().stream()
            .collect(toMap(Map.Entry::getKey, column -> column.getValue().sample())));
  }

  private static Map<String, ColumnMeter.Measured> measureColumns(
      Database database, ProfiledRows rows, Declarations declared) {
    ColumnMeter meter = new ColumnMeter(database, rows, declared);
    Conventions given = Conventions.of(rows.text().content());
    Map<String, ColumnMeter.Measured> measured = new LinkedHashMap<>();
    rows.columns().forEach(name -> measured.put(name, meter.measure(name, given)));
    Conventions learned =
        given.learn(measured.values().stream().map(column -> column.found().shown()).toList());
    if (!learned.equals(given)) {
      measured.replaceAll(
          (name, column) -> column.found().isUnsettled() ? meter.measure(name, learned) : column);
    }
    return measured;
  }

  /** A column's value as it compares with a key: 3.0 is the integer 3, and a null word nothing. */
  String comparable(String column, String text) {
    Typing typing = profile.column(column).typing();
    String value =
        typing.columnType().equals(ColumnType.INTEGER)
            ? "case when suffix("
                + text
                + ", '.0') then left("
                + text
                + ", -2) else "
                + text
                + " end"
            : text;
    return typing.nullWords().isEmpty() || typing.columnType().equals(ColumnType.TEXT)
        ? value
        : "case when not " + NullWords.condition(text) + " then " + value + " end";
  }

  /** The values of some columns as one text; null if a part is. */
  String comparable(List<String> columns) {
    return Sql.asText(columns.stream().map(name -> comparable(name, rows.column(name))).toList());
  }
}

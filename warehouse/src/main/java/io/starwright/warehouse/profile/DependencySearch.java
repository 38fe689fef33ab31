package io.starwright.warehouse.profile;

import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.sql;
import static java.util.Objects.requireNonNull;

import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Finds the columns that one column determines, within bounds that hold however wide a table is.
 */
final class DependencySearch {
  private static final int MOST_DETERMINANTS = 40;
  private static final int MOST_BROKEN = 30;

  /** The share of the rows that repeat a determinant which may break a dependency. */
  private static final double MOST_BREAKING = 0.05;

  private final Database database;
  private final ProfiledRows rows;
  private final Probe probe;
  private final Map<String, ColumnProfile> columns = new LinkedHashMap<>();
  private final int examples;
  private int brokenLeft;
  private boolean isCutShort;

  DependencySearch(
      Database database,
      ProfiledRows rows,
      Probe probe,
      List<ColumnProfile> columns,
      int examples) {
    this.database = database;
    this.rows = rows;
    this.probe = probe;
    this.examples = examples;
    this.brokenLeft = rows.passes(10, MOST_BROKEN);
    columns.forEach(column -> this.columns.put(column.name(), column));
  }

  List<Dependency> find(Consumer<String> notes) {
    Map<ColumnProfile, List<String>> guesses = new LinkedHashMap<>();
    // A column that hardly ever repeats determines all others, and that says nothing.
    columns.values().stream()
        .filter(column -> !column.hasFractions() && column.distinct() > 1)
        .filter(column -> repeats(column) >= 0.05 * (rows.measured().count() - column.nulls()))
        .sorted(Comparator.comparing(column -> !NameWords.of(column.name()).isIdentifier()))
        .forEach(column -> guesses.put(column, guess(column)));
    guesses.values().removeIf(List::isEmpty);
    List<Dependency> found =
        guesses.entrySet().stream()
            .limit(MOST_DETERMINANTS)
            .flatMap(guess -> verify(guess.getKey(), guess.getValue()).stream())
            .sorted(Comparator.comparingInt(one -> rows.columns().indexOf(one.determinant())))
            .toList();
    if (isCutShort || guesses.size() > MOST_DETERMINANTS) {
      notes.accept("The search for dependencies stopped at its bound, so there may be more.");
    }
    return found;
  }

  /** The rows that have the value of an earlier one. Only they can break a dependency. */
  private long repeats(ColumnProfile column) {
    return rows.measured().count() - column.nulls() - column.distinct();
  }

  /**
   * The share of rows that would break a dependency on a column which has nothing to do with it.
   */
  private double variety(String dependent) {
    return 1
        - (double) requireNonNull(columns.get(dependent)).commonestRows() / rows.measured().count();
  }

  private double tolerance(String dependent) {
    return Math.min(MOST_BREAKING, variety(dependent) / 4);
  }

  private List<String> guess(ColumnProfile determinant) {
    return probe.dependentsOf(
        determinant.name(),
        columns.keySet().stream()
            .filter(name -> !name.equals(determinant.name()))
            .filter(name -> repeats(determinant) * variety(name) >= 2)
            .toList(),
        this::tolerance);
  }

  /** What one pass says of a guess. */
  private record Verdict(
      String dependent, long mixedValues, long withoutDeterminant, boolean varies) {}

  private List<Dependency> verify(ColumnProfile determinant, List<String> dependents) {
    List<String> texts = dependents.stream().map(rows::column).toList();
    List<Verdict> verdicts =
        database
            .list(
                sql("""
                select {verdicts}
                from (select {determinant} as determinant, {groups} from {rows} r group by 1) g
                """)
                    .with("determinant", rows.column(determinant.name()))
                    .with("rows", rows.measured())
                    .with(
                        "groups",
                        each(
                            texts,
                            text ->
                                sql("min(hash({t})) as {t}_low, max(hash({t})) as {t}_high,"
                                        + " count({t}) as {t}_filled")
                                    .with("t", text)
                                    .text()))
                    .with(
                        "verdicts",
                        each(
                            texts,
                            text ->
                                sql("""
                                count(case when determinant is not null and {t}_low < {t}_high then 1 end),
                                max(case when determinant is null then {t}_filled else 0 end),
                                min(case when determinant is not null then {t}_low end)
                                  < max(case when determinant is not null then {t}_high end)
                                """)
                                    .with("t", text)
                                    .text()))
                    .text(),
                row -> {
                  List<Verdict> read = new ArrayList<>();
                  for (int i = 0; i < dependents.size(); i++) {
                    read.add(
                        new Verdict(
                            dependents.get(i),
                            row.getLong(3 * i + 1),
                            row.getLong(3 * i + 2),
                            row.getBoolean(3 * i + 3)));
                  }
                  return read;
                })
            .get(0);
    return verdicts.stream()
        .filter(Verdict::varies)
        .flatMap(verdict -> dependency(determinant, verdict).stream())
        .toList();
  }

  private Optional<Dependency> dependency(ColumnProfile determinant, Verdict verdict) {
    String dependent = verdict.dependent();
    if (verdict.mixedValues() == 0) {
      return Optional.of(
          new Dependency(
              determinant.name(), dependent, 0, verdict.withoutDeterminant(), List.of()));
    }
    // In a small table one odd row is a large share, so it is let pass where chance would give
    // many.
    double tolerated =
        Math.max(
            repeats(determinant) * variety(dependent) >= 6 ? 1 : 0,
            tolerance(dependent) * repeats(determinant));
    if (verdict.mixedValues() > tolerated) {
      return Optional.empty();
    }
    if (brokenLeft-- <= 0) {
      isCutShort = true;
      return Optional.empty();
    }
    Rows breaking = breakingRows(determinant.name(), dependent);
    try {
      return breaking.count() > tolerated
          ? Optional.empty()
          : Optional.of(
              new Dependency(
                  determinant.name(),
                  dependent,
                  breaking.count(),
                  verdict.withoutDeterminant(),
                  first(breaking)));
    } finally {
      database.discard(breaking);
    }
  }

  /** Of equally frequent dependents, the one that comes first is the usual. */
  private Rows breakingRows(String determinant, String dependent) {
    return database.work(
        "breaking",
        sql("""
        with pairs as (
          select {determinant} as determinant, {dependent} as usual, count(*) as n, min(_row) as first
          from {rows} r where {determinant} is not null group by 1, 2),
        commonest as (
          select determinant, usual from pairs
          qualify count(*) over (partition by determinant) > 1
            and row_number() over (partition by determinant order by n desc, first) = 1)
        select _file, _line, determinant, r.{dependent} as found, usual
        from {rows} r join commonest on determinant = r.{determinant}
        where r.{dependent} is distinct from usual
        """)
            .with("determinant", rows.column(determinant))
            .with("dependent", rows.column(dependent))
            .with("rows", rows.measured())
            .text());
  }

  private List<Dependency.Break> first(Rows breaking) {
    return database.list(
        "select * from " + breaking + " order by _file, _line limit " + examples,
        row ->
            new Dependency.Break(
                rows.text().files().get(row.getInt("_file")),
                row.getLong("_line"),
                row.getString("determinant"),
                row.getString("found"),
                row.getString("usual")));
  }
}

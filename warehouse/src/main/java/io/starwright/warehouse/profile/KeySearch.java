package io.starwright.warehouse.profile;

import static io.starwright.warehouse.sql.Sql.anyOf;
import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.sql;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.starwright.config.model.SourceTable;
import io.starwright.warehouse.sql.Database;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Finds a table's smallest keys, within bounds that hold however wide it is. */
final class KeySearch {
  private static final int MOST_COLUMNS = 16;
  private static final int LONGEST_KEY = 4;
  private static final int MOST_COMPOSITE_KEYS = 5;
  private static final double MOST_BREAKING = 0.05;

  /** Independent columns would repeat this often, so that to find no repeat means something. */
  private static final double TELLING_REPEATS = 3;

  private final Database database;
  private final ProfiledRows rows;
  private final Probe probe;
  private final Map<String, ColumnMeter.Measured> columns;
  private final List<CandidateKey> keys = new ArrayList<>();
  private int passes;

  KeySearch(
      Database database,
      ProfiledRows rows,
      Probe probe,
      Map<String, ColumnMeter.Measured> columns) {
    this.database = database;
    this.rows = rows;
    this.probe = probe;
    this.columns = columns;
    this.passes = rows.passes(6, 60);
  }

  /** The keys, the likeliest first, and a note if the search gave up. */
  List<CandidateKey> find(Declarations declared, Consumer<String> notes) {
    if (rows.whole().isEmpty()) {
      return List.of();
    }
    List<String> primary = declared.primaryKey();
    if (!primary.isEmpty() && columns.keySet().containsAll(primary) && repeats(primary).isEmpty()) {
      keys.add(new CandidateKey(primary, 0, false));
    }
    List<ColumnProfile> likelyFirst =
        columns.values().stream()
            .map(ColumnMeter.Measured::profile)
            .filter(column -> !column.hasFractions())
            .sorted(Comparator.comparing(column -> !isIdentifier(column)))
            .toList();
    List<CandidateKey> singles =
        likelyFirst.stream()
            .filter(column -> !primary.equals(List.of(column.name())) || keys.isEmpty())
            .flatMap(column -> single(column).stream())
            .toList();
    singles.stream().filter(key -> key.breakingRows() == 0).forEach(keys::add);
    // Beside a key of one column, longer ones are mostly chance.
    int longest = keys.stream().anyMatch(key -> !key.mayBeChance()) ? 2 : LONGEST_KEY;
    List<String> parts =
        likelyFirst.stream()
            .filter(column -> column.nulls() == 0 && column.distinct() > 1)
            .map(ColumnProfile::name)
            .filter(name -> !holdsKey(List.of(name)))
            .sorted(Comparator.comparing(name -> !name.equals(SourceTable.FILE_TIME_COLUMN)))
            .limit(MOST_COLUMNS)
            .sorted(Comparator.comparingInt(rows.columns()::indexOf))
            .toList();
    if (!composites(parts, longest) && keys.isEmpty()) {
      notes.accept("The search for a key of several columns stopped at its bound.");
    }
    singles.stream().filter(key -> key.breakingRows() > 0).forEach(keys::add);
    return List.copyOf(keys);
  }

  private static boolean isIdentifier(ColumnProfile column) {
    return NameWords.of(column.name()).isIdentifier();
  }

  /** A column that looks meant as a key is listed even if a few rows break it. */
  private Optional<CandidateKey> single(ColumnProfile column) {
    boolean looksMeant =
        isIdentifier(column)
            || (rows.columns().get(0).equals(column.name())
                && !NameWords.of(column.name()).isQuantity());
    long measured = rows.measured().count();
    if (measured - column.distinct() > tolerated(measured, looksMeant)) {
      return Optional.empty();
    }
    long whole = rows.whole().count();
    long breaking =
        whole
            - (rows.isSampled()
                ? database.number(
                    "select count(distinct "
                        + rows.column(column.name())
                        + ") from "
                        + rows.whole()
                        + " r")
                : column.distinct());
    return Optional.of(new CandidateKey(List.of(column.name()), breaking, !looksMeant))
        .filter(key -> breaking <= tolerated(whole, looksMeant));
  }

  private static double tolerated(long rows, boolean looksMeant) {
    return looksMeant && rows >= 5 ? Math.max(1, MOST_BREAKING * rows) : 0;
  }

  private boolean holdsKey(List<String> combination) {
    return keys.stream().anyMatch(key -> combination.containsAll(key.columns()));
  }

  /** Adds the keys of several columns, and says whether it got through them. */
  private boolean composites(List<String> parts, int longest) {
    int before = keys.size();
    List<List<String>> combinations = parts.stream().map(List::of).toList();
    for (int size = 2; size <= longest && keys.size() == before; size++) {
      combinations =
          combinations.stream()
              .flatMap(start ->
                  parts
                      .subList(parts.indexOf(start.get(start.size() - 1)) + 1, parts.size())
                      .stream()
                      .map(next -> concat(start, List.of(next))))
              .toList();
      for (List<String> combination : likeliestFirst(combinations)) {
        if (keys.size() - before < MOST_COMPOSITE_KEYS
            && !holdsKey(combination)
            && probe.isUnique(combination)) {
          if (passes-- == 0) {
            return false;
          }
          verify(combination);
        }
      }
    }
    return true;
  }

  /** Of two that the probe cannot refute, the one that chance would break more often says more. */
  private List<List<String>> likeliestFirst(List<List<String>> combinations) {
    Set<String> identifiers =
        columns.keySet().stream()
            .filter(name -> NameWords.of(name).isIdentifier())
            .collect(toSet());
    return combinations.stream()
        .filter(combination ->
            combination.stream()
                    .mapToDouble(name -> (double) measured(name).profile().distinct())
                    .reduce(1, (a, b) -> a * b)
                >= rows.measured().count())
        .sorted(
            Comparator.<List<String>>comparingLong(
                    combination -> -combination.stream().filter(identifiers::contains).count())
                .thenComparingDouble(combination -> -repeatsByChance(combination)))
        .toList();
  }

  private void verify(List<String> combination) {
    List<Long> repeats = repeats(combination);
    if (repeats.isEmpty()) {
      keys.add(new CandidateKey(combination, 0, repeatsByChance(combination) < TELLING_REPEATS));
    } else {
      probe.learn(repeats);
    }
  }

  private double repeatsByChance(List<String> combination) {
    return combination.stream()
        .mapToDouble(name -> measured(name).agreement())
        .reduce(Math.pow((double) rows.whole().count(), 2) / 2, (a, b) -> a * b);
  }

  private ColumnMeter.Measured measured(String name) {
    return requireNonNull(columns.get(name));
  }

  /** Some rows of the whole table that lack a part, or that agree with another in all. */
  private List<Long> repeats(List<String> combination) {
    return database.list(
        sql("""
        select unnest([first, last]) from (
          select min(_row) as first, max(_row) as last from {rows} r
          group by hash({columns}) having first < last or bool_or({empty}) order by first limit 100)
        """)
            .with("rows", rows.whole())
            .with("columns", each(combination, rows::column))
            .with("empty", anyOf(combination, name -> rows.column(name) + " is null"))
            .text(),
        row -> row.getLong(1));
  }
}

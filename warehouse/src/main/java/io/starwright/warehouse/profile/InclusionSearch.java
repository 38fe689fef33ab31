package io.starwright.warehouse.profile;

import static io.starwright.warehouse.sql.Sql.sql;
import static java.util.Objects.requireNonNull;

import io.starwright.config.model.ColumnType;
import io.starwright.config.model.SourceTable;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Finds foreign keys. One join for each key looks up a sample of every column, and only each
 * column's best match is then counted in full.
 */
final class InclusionSearch {
  /** Longer texts that happen to be unique, such as addresses, are not what rows refer to. */
  private static final int LONGEST_UNNAMED_CODE = 12;

  /** Some columns of a table. */
  private record End(MeasuredTable table, List<String> columns) {
    TableProfile profile() {
      return table.profile();
    }

    ColumnProfile column() {
      return profile().column(columns.get(0));
    }

    boolean isKey() {
      return profile().snapshotKey().equals(Optional.of(columns))
          || profile().keys().stream().anyMatch(key -> key.columns().equals(columns));
    }

    /** Whether it is what the table would be looked up by. */
    boolean isMainKey() {
      return profile().snapshotKey().equals(Optional.of(columns))
          || profile().keys().stream()
              .filter(key -> key.columns().size() == 1)
              .min(Comparator.comparing(CandidateKey::mayBeChance))
              .filter(key -> key.columns().equals(columns))
              .isPresent();
    }

    /** Whether it bears the name of its own table, and so is where its values come from. */
    boolean isOrigin() {
      return isKey() && Kinship.namesTable(columns.get(0), profile(), "");
    }
  }

  /** Takes the share of the child's sample that the parent has. */
  private record Match(End child, End parent, double share, Kinship kinship) {}

  private final Database database;
  private final List<MeasuredTable> tables;
  private final int examples;

  InclusionSearch(Database database, List<MeasuredTable> tables, int examples) {
    this.database = database;
    this.tables = tables;
    this.examples = examples;
  }

  List<Inclusion> find() {
    List<Inclusion> found = new ArrayList<>();
    tables.forEach(table -> found.addAll(declaredBy(table)));
    List<Inclusion> guessed = new ArrayList<>();
    tables.forEach(table -> guessed.addAll(ofSeveralColumns(table)));
    bestMatches().forEach(match -> guessed.add(count(match.child(), match.parent())));
    guessed.stream()
        .filter(guess ->
            2 * guess.orphanValues() <= guess.values() || 2 * guess.orphanRows() <= guess.rows())
        .filter(guess -> guess.values() > 0)
        .forEach(guess -> {
          if (found.stream()
              .noneMatch(known ->
                  known.table().equals(guess.table()) && known.columns().equals(guess.columns()))) {
            found.add(guess);
          }
        });
    return List.copyOf(found);
  }

  private List<Inclusion> declaredBy(MeasuredTable table) {
    List<Inclusion> found = new ArrayList<>();
    for (Declarations.ForeignKey key : table.declared().foreignKeys()) {
      tables.stream()
          .filter(parent -> parent.profile().shortName().equals(key.parent()))
          .filter(parent -> parent.rows().columns().containsAll(key.parentColumns()))
          .filter(parent -> table.rows().columns().containsAll(key.columns()))
          .forEach(parent ->
              found.add(
                  count(new End(table, key.columns()), new End(parent, key.parentColumns()))));
    }
    return found;
  }

  /** A table's first key, if it has several columns, is looked for under the same names. */
  private List<Inclusion> ofSeveralColumns(MeasuredTable table) {
    Map<String, String> byName = new HashMap<>();
    table.rows().columns().forEach(name -> byName.putIfAbsent(NameWords.of(name).compact(), name));
    List<Inclusion> found = new ArrayList<>();
    for (MeasuredTable parent : tables) {
      List<String> key =
          parent.profile().keys().stream().findFirst().map(CandidateKey::columns).orElse(List.of());
      List<String> own =
          key.stream()
              .flatMap(part -> Stream.ofNullable(byName.get(NameWords.of(part).compact())))
              .toList();
      if (key.size() > 1
          && own.size() == key.size()
          && !key.contains(SourceTable.FILE_TIME_COLUMN)
          && parent.profile().rows() < table.profile().rows()
          && found.size() < 3) {
        found.add(count(new End(table, own), new End(parent, key)));
      }
    }
    return found;
  }

  private List<End> ends(Predicate<End> isWanted) {
    return tables.stream()
        .flatMap(
            table -> table.rows().columns().stream().map(name -> new End(table, List.of(name))))
        .filter(end -> Set.of(ColumnType.TEXT, ColumnType.INTEGER).contains(end.column().type()))
        .filter(end -> end.column().distinct() > 0)
        .filter(isWanted)
        .toList();
  }

  private List<Match> bestMatches() {
    List<End> children = ends(end -> !end.isOrigin());
    List<End> parents = ends(End::isKey);
    if (children.isEmpty() || parents.isEmpty()) {
      return List.of();
    }
    List<List<Object>> sampled = new ArrayList<>();
    for (int i = 0; i < children.size(); i++) {
      for (String value : sampleOf(children.get(i))) {
        sampled.add(List.of(i, value));
      }
    }
    Rows samples =
        database.upload("samples", SqlColumn.parse("child integer, value varchar"), sampled);
    Map<Integer, List<Match>> matches = new TreeMap<>();
    for (End parent : parents) {
      database
          .list(
              sql("""
              select child, count(*) from {samples}
              where value in (select {key} from {rows} r where {key} in (select value from {samples}))
              group by child
              """)
                  .with("samples", samples)
                  .with("key", parent.table().comparable(parent.columns()))
                  .with("rows", parent.table().rows().whole())
                  .text(),
              row -> Map.entry(row.getInt(1), row.getDouble(2)))
          .forEach(hits ->
              match(children.get(hits.getKey()), parent, hits.getValue())
                  .ifPresent(match ->
                      matches
                          .computeIfAbsent(hits.getKey(), none -> new ArrayList<>())
                          .add(match)));
    }
    return matches.values().stream()
        .map(candidates ->
            Collections.max(
                candidates,
                Comparator.comparing(Match::kinship)
                    .thenComparing(match -> match.parent().isMainKey())
                    .thenComparingDouble(Match::share)
                    .thenComparingLong(match -> -match.parent().profile().rows())))
        .toList();
  }

  private static List<String> sampleOf(End end) {
    boolean isInteger = end.column().type().equals(ColumnType.INTEGER);
    return requireNonNull(end.table().samples().get(end.columns().get(0))).stream()
        .filter(value -> !isInteger || !NullWords.isPossible(value))
        .map(value ->
            isInteger && value.endsWith(".0") ? value.substring(0, value.length() - 2) : value)
        .toList();
  }

  private static Optional<Match> match(End child, End parent, double hits) {
    if (child.profile().name().equals(parent.profile().name())
        && child.columns().equals(parent.columns())) {
      return Optional.empty();
    }
    return Optional.of(
            new Match(
                child,
                parent,
                hits / sampleOf(child).size(),
                Kinship.of(
                    child.profile(),
                    child.columns().get(0),
                    parent.profile(),
                    parent.columns().get(0))))
        .filter(InclusionSearch::isConvincing);
  }

  /**
   * Small numbers are found in any list of ids, so the less the names say, the more values must.
   */
  private static boolean isConvincing(Match match) {
    End child = match.child();
    End parent = match.parent();
    boolean areNumbers = child.column().type().isNumber() || parent.column().type().isNumber();
    long values = child.column().distinct();
    double coverage = (double) values / parent.column().distinct();
    boolean isNamedAsId = NameWords.of(child.columns().get(0)).isIdentifier();
    // Two keys with the same values would each refer to the other.
    boolean isSmaller = !child.isKey() || coverage < 1;
    if (areNumbers
        && !parent.isMainKey()
        && !NameWords.of(parent.columns().get(0)).isIdentifier()) {
      return false;
    }
    if (match.kinship() == Kinship.NAMED) {
      return true;
    }
    if (match.kinship() == Kinship.SAME_NAME && parent.isMainKey()) {
      return isSmaller && (!areNumbers || isNamedAsId || parent.column().distinct() >= 20);
    }
    if (child.isKey() && (areNumbers || child.isMainKey())) {
      return false;
    }
    if (!areNumbers) {
      return isSmaller
          && match.share() >= 0.8
          && values >= 2
          && child.column().lengths().max() > 1
          && (parent.isMainKey() || parent.column().lengths().max() <= LONGEST_UNNAMED_CODE);
    }
    return parent.isMainKey()
        && (match.kinship() == Kinship.HINTED
            ? match.share() == 1
                && (coverage >= 1 / 3.0 || child.profile().name().equals(parent.profile().name()))
            : match.share() >= 0.95 && values >= 20 && coverage >= 0.8 && isNamedAsId);
  }

  private Inclusion count(End child, End parent) {
    Rows values =
        database.work(
            "included",
            sql("""
            select replace(value, chr(31), ', ') as value, n, key is null as is_orphan
            from (select {value} as value, count(*) as n from {rows} r group by 1) c
            left join (select distinct {key} as key from {parents} r) p on key = c.value
            where c.value is not null
            """)
                .with("value", child.table().comparable(child.columns()))
                .with("rows", child.table().rows().measured())
                .with("key", parent.table().comparable(parent.columns()))
                .with("parents", parent.table().rows().whole())
                .text());
    String orphans = "(select * from " + values + " where is_orphan)";
    try {
      return new Inclusion(
          child.profile().name(),
          child.columns(),
          parent.profile().name(),
          parent.columns(),
          values.count(),
          database.number("select sum(n) from " + values),
          database.count(orphans),
          database.number("select sum(n) from " + orphans + " o"),
          Frequency.mostOf(database, orphans, examples));
    } finally {
      database.discard(values);
    }
  }
}

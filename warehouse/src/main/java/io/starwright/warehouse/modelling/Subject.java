package io.starwright.warehouse.modelling;

import static io.starwright.warehouse.sql.Sql.concat;

import io.starwright.config.model.ColumnType;
import io.starwright.config.model.SourceTable;
import io.starwright.warehouse.input.ColumnNames;
import io.starwright.warehouse.profile.CandidateKey;
import io.starwright.warehouse.profile.ColumnProfile;
import io.starwright.warehouse.profile.Inclusion;
import io.starwright.warehouse.profile.NameWords;
import io.starwright.warehouse.profile.TableProfile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A source table as a modeller sees it: what identifies its rows, and what its columns are for. */
final class Subject {
  final TableProfile profile;

  /** The inclusions by which it refers to a table, which may be itself. */
  final List<Inclusion> links;

  /** The inclusions by which other tables refer to it. */
  final List<Inclusion> referrers;

  /** The columns that a load can read from every file. */
  final List<ColumnProfile> columns;

  private final Map<String, List<String>> spellings = new LinkedHashMap<>();

  Subject(TableProfile profile, List<Inclusion> inclusions) {
    this.profile = profile;
    for (ColumnProfile column : profile.columns()) {
      List<String> names = namesAcrossFiles(column.name());
      if (!names.isEmpty() && spellings.values().stream().noneMatch(names::equals)) {
        spellings.put(column.name(), names);
      }
    }
    this.columns = spellings.keySet().stream().map(profile::column).toList();
    this.links =
        inclusions.stream()
            .filter(link -> link.table().equals(profile.name()) && hasAll(link.columns()))
            .toList();
    this.referrers =
        inclusions.stream()
            .filter(
                link -> link.parentTable().equals(profile.name()) && hasAll(link.parentColumns()))
            .filter(link -> !link.table().equals(profile.name()))
            .toList();
  }

  /**
   * The names that a column has in the table's files; none if some file lacks it or has it twice.
   * Columns count as one that was renamed if they share a place and a type, and never a file.
   */
  private List<String> namesAcrossFiles(String name) {
    if (name.equals(SourceTable.FILE_TIME_COLUMN)
        || profile.headers().stream().allMatch(header -> occurrences(header, name) == 1)) {
      return List.of(name);
    }
    int position =
        profile.headers().stream().mapToInt(header -> header.indexOf(name)).max().orElse(-1);
    if (position < 0 || profile.headers().stream().anyMatch(header -> header.size() <= position)) {
      return List.of();
    }
    List<String> names =
        profile.headers().stream().map(header -> header.get(position)).distinct().toList();
    boolean isRenamed =
        profile.headers().stream()
                .allMatch(
                    header -> names.stream().mapToLong(one -> occurrences(header, one)).sum() == 1)
            && profile.columns().stream()
                    .filter(column -> names.contains(column.name()))
                    .filter(column -> column.type().equals(profile.column(name).type()))
                    .count()
                == names.size();
    return isRenamed ? names : List.of();
  }

  private static long occurrences(List<String> header, String name) {
    return header.stream().map(ColumnNames::fold).filter(ColumnNames.fold(name)::equals).count();
  }

  List<String> namesOf(ColumnProfile column) {
    return spellings.getOrDefault(column.name(), List.of(column.name()));
  }

  /** The names of the columns that a load cannot read from every file. */
  List<String> leftOut() {
    return profile.columns().stream()
        .map(ColumnProfile::name)
        .filter(name -> spellings.values().stream().noneMatch(names -> names.contains(name)))
        .toList();
  }

  /** Whether every file has these columns under these names. */
  boolean hasAll(List<String> names) {
    return names.stream().allMatch(name -> List.of(name).equals(spellings.get(name)));
  }

  String name() {
    return profile.name();
  }

  NameWords noun() {
    return NameWords.of(profile.shortName().replaceFirst("^(dim|fact|tbl|stg|raw)_(?=\\p{L})", ""));
  }

  /** Its links to other tables. */
  List<Inclusion> outwardLinks() {
    return links.stream().filter(link -> !link.parentTable().equals(name())).toList();
  }

  boolean isLinked(String column) {
    return links.stream().anyMatch(link -> link.columns().contains(column));
  }

  boolean isUnique(List<String> names) {
    return profile.keys().stream()
        .anyMatch(key -> key.breakingRows() == 0 && key.columns().equals(names));
  }

  Optional<List<String>> snapshotKey() {
    return profile.snapshotKey().filter(this::hasAll);
  }

  /** What identifies a member: what other tables refer to, or else the likeliest key. */
  Optional<List<String>> memberKey() {
    List<List<String>> keys =
        concat(
            snapshotKey().stream().toList(),
            profile.keys().stream()
                .sorted(Comparator.comparing(CandidateKey::mayBeChance))
                .map(CandidateKey::columns)
                .filter(this::hasAll)
                .toList(),
            referrers.stream().map(Inclusion::parentColumns).toList());
    return keys.stream()
        .filter(key -> referrers.stream().anyMatch(link -> link.parentColumns().equals(key)))
        .findFirst()
        .or(() -> keys.stream().findFirst());
  }

  /**
   * What identifies an event. A key that holds by chance would let a later row replace another, so
   * none is better.
   */
  Optional<List<String>> eventKey() {
    return snapshotKey()
        .filter(key ->
            !eventTimes().isEmpty()
                && NameWords.of(key.get(0)).isIdentifier()
                && !isLinked(key.get(0)))
        .or(() ->
            profile.keys().stream()
                .filter(key -> hasAll(key.columns()) && isConvincing(key))
                .map(CandidateKey::columns)
                .findFirst());
  }

  private boolean isConvincing(CandidateKey key) {
    if (key.columns().size() > 1) {
      return !key.mayBeChance()
          || key.columns().stream()
              .allMatch(part ->
                  isLinked(part)
                      || part.equals(SourceTable.FILE_TIME_COLUMN)
                      || NameWords.of(part).isIdentifier()
                      || NameWords.of(part).mentions("line|position|seq"));
    }
    ColumnProfile column = profile.column(key.columns().get(0));
    NameWords name = NameWords.of(column.name());
    // Among a few rows, the id of a customer or a product need not repeat.
    boolean isOwn =
        profile.columns().indexOf(column) == 0
            || name.words().size() == 1
            || name.withoutIdentifier().equals(noun().singular());
    return !key.mayBeChance()
        && !isLinked(column.name())
        && !column.type().equals(ColumnType.TIMESTAMP)
        && (key.breakingRows() == 0
            ? isOwn || profile.rows() >= 1000
            : isOwn && name.isIdentifier() && key.breakingRows() <= 0.01 * profile.rows());
  }

  /** Whether a column only says when the source last touched its row. */
  static boolean isStamp(ColumnProfile column) {
    return column.name().equals(SourceTable.FILE_TIME_COLUMN)
        || (column.type().isTime()
            && NameWords.of(column.name()).mentions("updated?|modified|changed|synced|loaded"));
  }

  /** The times at which its rows happened, rather than those that describe a person or a thing. */
  List<ColumnProfile> eventTimes() {
    return columns.stream()
        .filter(column -> column.type().isTime() && !isStamp(column))
        .filter(column ->
            !NameWords.of(column.name())
                .mentions("birth(day|date)?|born|dob|hired?|since|signup|joined|founded|released?"))
        .toList();
  }

  boolean isMeasure(ColumnProfile column) {
    return column.type().isNumber()
        && !isLinked(column.name())
        && !NameWords.of(column.name()).isIdentifier()
        && (column.hasFractions() || !memberKey().equals(Optional.of(List.of(column.name()))));
  }

  boolean hasMeasures() {
    return columns.stream().anyMatch(this::isMeasure);
  }

  /** Whether its rows have names of their own, as people and things do and events do not. */
  boolean hasNames() {
    long members =
        snapshotKey().map(key -> profile.column(key.get(0)).distinct()).orElse(profile.rows());
    return columns.stream()
        .filter(column -> column.type().equals(ColumnType.TEXT) && 2 * column.distinct() >= members)
        .map(column -> new ArrayList<>(NameWords.of(column.name()).words()))
        .anyMatch(words -> {
          words.removeAll(noun().singular().words());
          return String.join("", words).matches("(first|last|full|sur|company|display)?name|title");
        });
  }
}

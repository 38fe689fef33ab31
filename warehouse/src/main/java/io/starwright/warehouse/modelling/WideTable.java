package io.starwright.warehouse.modelling;

import io.starwright.config.model.ColumnType;
import io.starwright.warehouse.overview.Words;
import io.starwright.warehouse.profile.ColumnProfile;
import io.starwright.warehouse.profile.NameWords;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Finds the dimensions inside a table of events: a column, and those that it determines. Only
 * dependencies that no row breaks count, so that the split loses no value.
 */
final class WideTable {

  /** A dimension's key and its other columns. */
  record Group(ColumnProfile key, List<ColumnProfile> attributes) {}

  private final Subject subject;

  WideTable(Subject subject) {
    this.subject = subject;
  }

  /** The finest go first, and take the coarser ones with them: a customer its city and country. */
  List<Group> groups(List<String> factKey) {
    Set<ColumnProfile> taken = new HashSet<>();
    List<Group> groups = new ArrayList<>();
    List<ColumnProfile> candidates =
        subject.columns.stream()
            .filter(this::mayIdentify)
            .sorted(
                Comparator.comparingLong((ColumnProfile column) -> -column.distinct())
                    .thenComparing(column -> !NameWords.of(column.name()).isIdentifier()))
            .toList();
    for (ColumnProfile key : candidates) {
      List<ColumnProfile> attributes =
          dependents(key).stream()
              .filter(column -> !taken.contains(column) && !factKey.contains(column.name()))
              .filter(column -> describes(key, column))
              .toList();
      if (!taken.contains(key) && !attributes.isEmpty() && !isDocument(key)) {
        groups.add(new Group(key, attributes));
        taken.add(key);
        taken.addAll(attributes);
      }
    }
    groups.sort(Comparator.comparingInt(group -> subject.columns.indexOf(group.key())));
    return groups;
  }

  /** A table with links was designed, so only what is plainly an id starts a dimension there. */
  private boolean mayIdentify(ColumnProfile column) {
    boolean isText = column.type().equals(ColumnType.TEXT);
    NameWords name = NameWords.of(column.name());
    boolean isId = name.isIdentifier() && !name.mentions("zip|postal");
    return subject.hasAll(List.of(column.name()))
        && !subject.isLinked(column.name())
        && (isId
            ? isText || column.type().equals(ColumnType.INTEGER)
            : isText && subject.links.isEmpty() && column.typing().doubt() == null);
  }

  private List<ColumnProfile> dependents(ColumnProfile key) {
    return subject.profile.dependencies().stream()
        .filter(found -> found.determinant().equals(key.name()))
        .filter(found -> found.breakingRows() == 0 && found.rowsWithoutDeterminant() == 0)
        .filter(found -> subject.hasAll(List.of(found.dependent())))
        .map(found -> subject.profile.column(found.dependent()))
        .toList();
  }

  /** A price that has not changed yet is a measure all the same. */
  private boolean describes(ColumnProfile key, ColumnProfile column) {
    NameWords name = NameWords.of(column.name());
    boolean bearsItsName =
        name.words().containsAll(NameWords.of(key.name()).withoutIdentifier().words());
    return !subject.isLinked(column.name())
        && !Subject.isStamp(column)
        && subject.eventTimes().indexOf(column) != 0
        && !(column.type().isNumber() && name.isQuantity())
        && (!column.hasFractions()
            || bearsItsName
            || name.mentions("lat|lon|lng|latitude|longitude"));
  }

  /** An order's number determines its day and its customer, who must not become part of it. */
  private boolean isDocument(ColumnProfile key) {
    List<ColumnProfile> dependents = dependents(key);
    boolean hasName =
        dependents.stream()
            .anyMatch(column ->
                column.distinct() == key.distinct()
                    && NameWords.of(column.name()).mentions("name|title"));
    return !hasName
        && (subject.eventTimes().stream().limit(1).anyMatch(dependents::contains)
            || NameWords.of(key.name())
                .withoutIdentifier()
                .compact()
                .matches("order|invoice|receipt|ticket|transaction"));
  }

  /** For people: the dependencies of the groups' keys that a few rows break. */
  List<String> nearMisses() {
    return subject.profile.dependencies().stream()
        .filter(
            found -> found.breakingRows() > 0 && NameWords.of(found.determinant()).isIdentifier())
        .filter(found -> mayIdentify(subject.profile.column(found.determinant())))
        .limit(5)
        .map(found ->
            found.dependent()
                + " follows from "
                + found.determinant()
                + " in all but "
                + Words.counted(found.breakingRows(), "row")
                + ", so it was not moved to a dimension of that.")
        .toList();
  }
}

package io.starwright.warehouse.modelling;

import io.starwright.config.model.CalendarColumn;
import io.starwright.config.model.SourceTable;
import io.starwright.warehouse.modelling.Selection.Member;
import io.starwright.warehouse.modelling.Selection.Pick;
import io.starwright.warehouse.overview.Words;
import io.starwright.warehouse.profile.NameWords;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The dimensions of a draft. Each takes in the tables behind it, so that the star has no snowflake.
 */
final class DimensionSketches {
  private final Roles roles;
  private final Namer namer;
  private final Map<Subject, TableSketch> ofTables = new HashMap<>();
  private final List<TableSketch> all = new ArrayList<>();

  DimensionSketches(Roles roles) {
    this.roles = roles;
    this.namer = new Namer("table", List.of(CalendarColumn.DIMENSION, "audit"));
  }

  List<TableSketch> all() {
    return List.copyOf(all);
  }

  TableSketch of(Subject subject) {
    return ofTables.computeIfAbsent(subject, this::sketch);
  }

  /** Gives each table that is no fact, and no part of a dimension yet, one of its own. */
  void addTheRest() {
    roles.all().stream()
        .filter(subject -> !roles.isFact(subject))
        .sorted(Comparator.comparing(subject -> !subject.referrers.isEmpty()))
        .forEachOrdered(subject -> {
          if (all.stream()
              .flatMap(dimension -> dimension.selection.members().stream())
              .noneMatch(member -> member.subject().equals(subject))) {
            of(subject).comments.add("No fact refers to it yet.");
          }
        });
  }

  private TableSketch sketch(Subject subject) {
    Selection selection = new Selection(subject);
    selection.follow(roles, parent -> !roles.isFact(parent));
    TableSketch dimension =
        new TableSketch(namer.name(subject.noun().singular().snakeCase()), selection);
    List<String> key = subject.memberKey().orElseThrow();
    dimension.identifyBy(key);
    dimension.keepsHistory = subject.snapshotKey().equals(Optional.of(key));
    selection.picks(selection.base).stream()
        .filter(pick -> !pick.column().name().equals(SourceTable.FILE_TIME_COLUMN))
        .filter(pick -> !dimension.keepsHistory || !Subject.isStamp(pick.column()))
        .forEach(dimension::declare);
    selection.members().stream().skip(1).forEach(member -> takeIn(dimension, member));
    describe(dimension, subject, key);
    all.add(dimension);
    return dimension;
  }

  private static void takeIn(TableSketch dimension, Member member) {
    List<String> key = member.subject().memberKey().orElse(List.of());
    for (Pick pick : dimension.selection.picks(member)) {
      String column = pick.column().name();
      if (!key.contains(column)
          && !Subject.isStamp(pick.column())
          && !member.subject().isLinked(column)) {
        String name = NameWords.of(column).snakeCase();
        dimension.columns.put(
            pick, name.startsWith(member.alias()) ? name : member.alias() + "_" + name);
      }
    }
  }

  private static void describe(TableSketch dimension, Subject subject, List<String> key) {
    List<String> joined =
        dimension.selection.members().stream()
            .skip(1)
            .map(member -> member.subject().name())
            .distinct()
            .toList();
    dimension.comments.add(
        Words.counted(subject.profile.rows(), "row")
            + " of "
            + subject.name()
            + (joined.isEmpty() ? "" : ", with the columns of " + String.join(", ", joined))
            + ".");
    if (dimension.keepsHistory) {
      dimension.comments.add(
          "Its dated files list the same members again, so their changes are kept as versions. If"
              + " each file is a complete list, add deletes: track.");
    }
    subject.profile.keys().stream()
        .filter(found -> found.columns().equals(key) && found.breakingRows() > 0)
        .forEach(found ->
            dimension.comments.add(
                "Check: the key is empty or repeated in "
                    + Words.counted(found.breakingRows(), "row")
                    + ". Those that conflict will go to quarantine."));
  }

  private static String nounOf(String keyColumn) {
    NameWords name = NameWords.of(keyColumn.replaceFirst("(?i)[ _]name$", ""));
    return name.mentions("zip|post|postal")
        ? name.snakeCase()
        : name.withoutIdentifier().snakeCase();
  }

  /** A dimension that is drawn from a fact's own table. */
  TableSketch of(Subject subject, WideTable.Group group) {
    Selection selection = new Selection(subject);
    TableSketch dimension = new TableSketch(namer.name(nounOf(group.key().name())), selection);
    dimension.identifyBy(List.of(group.key().name()));
    group.attributes().forEach(column -> dimension.declare(new Pick(selection.base, column)));
    dimension.comments.add(
        "Drawn from "
            + subject.name()
            + ", where "
            + group.key().name()
            + " has "
            + Words.counted(group.key().distinct(), "value")
            + ", and determines these columns in every row.");
    all.add(dimension);
    return dimension;
  }
}

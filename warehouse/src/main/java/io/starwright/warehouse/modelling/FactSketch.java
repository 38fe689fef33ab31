package io.starwright.warehouse.modelling;

import static io.starwright.warehouse.sql.Sql.concat;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.starwright.config.model.CalendarColumn;
import io.starwright.config.model.ColumnType;
import io.starwright.config.model.SourceTable;
import io.starwright.warehouse.modelling.Selection.Member;
import io.starwright.warehouse.modelling.Selection.Pick;
import io.starwright.warehouse.modelling.TableSketch.Reference;
import io.starwright.warehouse.overview.Words;
import io.starwright.warehouse.profile.Inclusion;
import io.starwright.warehouse.profile.NameWords;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** One fact of a draft. The details of a header also get the header's references and days. */
final class FactSketch {
  final TableSketch table;
  private final Subject subject;
  private final Selection selection;
  private final Roles roles;
  private final DimensionSketches dimensions;
  private final Namer referenceNames = new Namer("reference", List.of("audit"));
  private final Set<Pick> consumed = new HashSet<>();

  /** Whether a dimension that it refers to has versions. */
  private boolean needsTime;

  FactSketch(String name, Subject subject, Roles roles, DimensionSketches dimensions) {
    this.subject = subject;
    this.roles = roles;
    this.dimensions = dimensions;
    this.selection = new Selection(subject);
    selection.follow(roles, roles::isFact);
    this.table = new TableSketch(name, selection);
    List<String> key = subject.eventKey().orElse(List.of());
    table.identifyBy(key);
    describe(key);
    selection.members().forEach(this::referToTables);
    split(key);
    selection.picks(selection.base).stream()
        .filter(pick -> !consumed.contains(pick))
        .filter(pick ->
            !pick.column().name().equals(SourceTable.FILE_TIME_COLUMN)
                || subject.eventTimes().isEmpty())
        .forEach(table::declare);
    selection.members().stream().skip(1).forEach(this::takeDays);
    days()
        .forEach(pick ->
            table.references.add(
                new Reference(
                    referenceNames.name(requireNonNull(table.columns.get(pick))),
                    CalendarColumn.DIMENSION,
                    List.of(pick),
                    List.of(),
                    "")));
  }

  private void describe(List<String> key) {
    table.comments.add(
        Words.counted(subject.profile.rows(), "row") + " of " + subject.name() + ".");
    selection.members().stream()
        .skip(1)
        .forEach(header ->
            table.comments.add(
                "Each also has the references and days of its row in "
                    + header.subject().name()
                    + ". The amounts stay there, or sums would count them again for each"
                    + " detail."));
    if (!key.isEmpty() && (key.size() > 1 || !subject.isUnique(key))) {
      table.comments.add(
          "Check that the key identifies a row: a later row with the same key replaces the"
              + " earlier.");
    }
  }

  /** The settings that say how rows with no key meet the stored ones. */
  private List<String> mode() {
    int files = subject.profile.files().size();
    String remark = " # no key was found that is likely to hold";
    if (files == 1 || selection.needsQuery()) {
      return List.of("mode: replace" + remark);
    }
    return days().stream()
        .filter(day ->
            day.column().name().equals(SourceTable.FILE_TIME_COLUMN)
                && day.column().distinct() == files)
        .findFirst()
        .map(day -> List.of("mode: slices" + remark, "slice: [" + table.names().get(day) + "]"))
        .orElse(List.of("mode: append" + remark));
  }

  private void referToTables(Member member) {
    Set<String> reached = table.references.stream().map(Reference::dimension).collect(toSet());
    List<Inclusion> links = member.subject().outwardLinks();
    for (Inclusion link : links) {
      Subject parent = roles.parentOf(link).filter(found -> !roles.isFact(found)).orElse(null);
      if (parent == null) {
        continue;
      }
      List<String> key = parent.memberKey().orElseThrow();
      boolean isByKey = link.parentColumns().equals(key);
      // A name that is copied beside the id of the same member is no second reference.
      boolean isCopy =
          !isByKey
              && links.stream()
                  .anyMatch(other ->
                      other.parentTable().equals(link.parentTable())
                          && other.parentColumns().equals(key));
      if (!isCopy && !reached.contains(dimensions.of(parent).name)) {
        refer(member, link, dimensions.of(parent), isByKey);
      }
    }
  }

  private void refer(Member member, Inclusion link, TableSketch dimension, boolean isByKey) {
    List<Pick> by = link.columns().stream().map(column -> Selection.pick(member, column)).toList();
    List<Pick> compared =
        link.parentColumns().stream()
            .map(column -> Selection.pick(dimension.selection.base, column))
            .toList();
    // A stray code among the facts must become a missing member, not an unreadable row.
    for (int i = 0; i < by.size(); i++) {
      if (by.get(i).column().type().equals(ColumnType.TEXT) && link.orphanValues() > 0) {
        dimension.keptAsText.add(compared.get(i));
      }
    }
    table.references.add(
        new Reference(
            referenceNames.name(Selection.roleOf(member.subject(), link, dimension.name)),
            dimension.name,
            by,
            isByKey ? List.of() : compared.stream().map(dimension.names()::get).toList(),
            link.orphanValues() == 0
                ? ""
                : link.parentTable()
                    + " lacks "
                    + Words.counted(link.orphanValues(), "value")
                    + ", in "
                    + Words.counted(link.orphanRows(), "row")
                    + ", such as "
                    + link.orphans().get(0).value()
                    + ". They will be listed as missing members."));
    consumed.addAll(by);
    needsTime |= dimension.keepsHistory;
  }

  private void split(List<String> key) {
    WideTable wide = new WideTable(subject);
    for (WideTable.Group group : wide.groups(key)) {
      String dimension = dimensions.of(subject, group).name;
      Pick by = new Pick(selection.base, group.key());
      table.references.add(
          new Reference(referenceNames.name(dimension), dimension, List.of(by), List.of(), ""));
      consumed.add(by);
      group.attributes().forEach(column -> consumed.add(new Pick(selection.base, column)));
    }
    table.comments.addAll(wide.nearMisses());
  }

  private void takeDays(Member header) {
    for (Pick pick : selection.picks(header)) {
      if (header.subject().eventTimes().contains(pick.column())) {
        String name = NameWords.of(pick.column().name()).snakeCase();
        boolean isVague = name.matches("date|day|time|timestamp|created(_at|_on)?");
        table.columns.put(pick, isVague ? header.alias() + "_" + name : name);
      }
    }
  }

  private List<Pick> days() {
    return table.columns.keySet().stream()
        .filter(pick -> table.typeOf(pick).isTime())
        .filter(pick ->
            !Subject.isStamp(pick.column())
                || pick.column().name().equals(SourceTable.FILE_TIME_COLUMN))
        .toList();
  }

  void writeTo(Yaml yaml) {
    List<String> settings = new ArrayList<>();
    if (table.key.isEmpty()) {
      settings.addAll(mode());
    }
    // With it, a column of a dimension can be made scd 2 with no other change.
    Optional<String> at = days().stream().findFirst().map(table.names()::get);
    if (at.isPresent() || needsTime) {
      settings.add("at: " + Yaml.scalar(at.orElse("as_of")));
    }
    table.writeTo(
        yaml, settings, concat(new SuggestedScreens(table).all(), List.of("{ drift: rows }")));
  }
}

package io.starwright.warehouse.modelling;

import io.starwright.warehouse.profile.Inclusion;
import io.starwright.warehouse.profile.Profile;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Tells the tables of events from those of people and things, by how they refer to each other. */
final class Roles {
  /** A table with more detail rows than this for each of its own is a thing that they are about. */
  private static final int MOST_DETAILS = 20;

  private final Map<String, Subject> subjects = new LinkedHashMap<>();

  Roles(Profile profile) {
    profile.tables().stream()
        .filter(table -> table.rows() > 0)
        .map(table -> new Subject(table, profile.inclusions()))
        .filter(subject -> subject.columns.stream().anyMatch(column -> !Subject.isStamp(column)))
        .forEach(subject -> subjects.put(subject.name(), subject));
  }

  Collection<Subject> all() {
    return subjects.values();
  }

  /** The table that a link leads to, if a model can follow it. */
  Optional<Subject> parentOf(Inclusion link) {
    return Optional.ofNullable(subjects.get(link.parentTable()))
        .filter(parent -> parent.referrers.contains(link));
  }

  boolean isFact(Subject subject) {
    if (subject.memberKey().isEmpty()) {
      return true;
    }
    if (!subject.referrers.isEmpty()) {
      return isHeader(subject);
    }
    boolean hasTime = !subject.eventTimes().isEmpty();
    boolean joinsTwo = subject.outwardLinks().size() >= 2;
    return subject.hasNames() ? joinsTwo && hasTime : joinsTwo || hasTime || subject.hasMeasures();
  }

  /**
   * Whether it lists events that other events are the details of, as orders are for their lines.
   */
  private boolean isHeader(Subject subject) {
    return !subject.hasNames()
        && !subject.eventTimes().isEmpty()
        && subject.snapshotKey().isEmpty()
        && subject.referrers.stream()
            .anyMatch(link ->
                Optional.ofNullable(subjects.get(link.table()))
                    .filter(detail ->
                        detail.eventTimes().isEmpty()
                            || (!subject.outwardLinks().isEmpty()
                                && link.rows() <= MOST_DETAILS * link.values()))
                    .isPresent());
  }
}

package io.starwright.config.reading;

import io.starwright.config.model.Column;
import io.starwright.config.model.Fact;
import io.starwright.config.model.Reference;
import io.starwright.config.model.Snapshot;
import io.starwright.config.syntax.Entry;
import io.starwright.config.syntax.Problems;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what one row of a fact stands for: its key, and the day of a snapshot. */
record GrainReader(Entry fact, Columns columns, List<Reference> references, Problems problems) {

  /** Whether a reference is the one that the fact's {@code snapshot} names. */
  static boolean isSnapshotDay(Entry fact, Entry reference) {
    return fact.get("snapshot").get("day").text().equals(Optional.of(reference.name()));
  }

  @Nullable Snapshot snapshot() {
    Entry entry = fact.get("snapshot");
    List<Column> levels = columns.findAll(entry.get("levels"));
    levels.stream()
        .filter(level -> !level.type().isNumber())
        .forEach(level ->
            problems.add(
                entry.get("levels").line(),
                "the level '" + level.name() + "' is not a number",
                "list only the measures that must not be summed over time"));
    return day(entry.get("day"))
        .map(day -> new Snapshot(day, levels, entry.get("every").choiceOr(Snapshot.Rhythm.DAY)))
        .orElse(null);
  }

  /** The reference to date that a setting names. */
  Optional<Reference.ToDay> day(Entry name) {
    List<Reference.ToDay> days =
        references.stream()
            .filter(Reference.ToDay.class::isInstance)
            .map(Reference.ToDay.class::cast)
            .toList();
    Optional<Reference.ToDay> found =
        days.stream().filter(day -> name.text().equals(Optional.of(day.name()))).findFirst();
    if (found.isEmpty()) {
      name.text()
          .ifPresent(text ->
              problems.unknown(
                  name.line(),
                  "reference to date",
                  text,
                  days.stream().map(Reference::name).toList()));
    }
    return found;
  }

  /** A snapshot's key always has the day, or one day's rows would replace another's. */
  List<Column> key(@Nullable Snapshot snapshot) {
    Entry list = fact.get("key");
    columns.requireDistinct(list);
    List<Column> key =
        list.children().stream().flatMap(name -> partsOf(name).stream()).distinct().toList();
    if (snapshot == null || key.isEmpty() || key.stream().anyMatch(part -> holds(part, snapshot))) {
      return key;
    }
    return Stream.concat(key.stream(), Fact.partsOf(snapshot.day()).stream()).distinct().toList();
  }

  private boolean holds(Column part, Snapshot snapshot) {
    return fact.get("references")
        .get(snapshot.day().name())
        .get("by")
        .texts()
        .contains(part.name());
  }

  private List<Column> partsOf(Entry name) {
    String text = name.text().orElse("");
    if (fact.get("columns").get(text).isWritten()
        || !fact.get("references").get(text).isWritten()) {
      return columns.find(name).stream().toList();
    }
    // The fact would hold a member's attribute where forget cannot erase it.
    if (fact.get("references").get(text).get("match").isWritten()) {
      problems.add(
          name.line(),
          "'" + text + "' names its member by an alternate key, so it cannot be in the key",
          "declare the columns of its 'by', and name those");
    }
    return references.stream()
        .filter(reference -> reference.name().equals(text))
        .flatMap(reference -> Fact.partsOf(reference).stream())
        .toList();
  }
}

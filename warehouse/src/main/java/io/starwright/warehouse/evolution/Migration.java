package io.starwright.warehouse.evolution;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.numbered;
import static io.starwright.warehouse.sql.Sql.quote;

import io.starwright.config.model.Audit;
import io.starwright.config.model.ColumnType;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.Scd;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.sql.SqlColumn;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** How one stored dimension or fact maps onto its new definition. */
final class Migration {

  /** A part of the current model, with its earlier names and, for a reference, its key's size. */
  record Wanted(Definition.Part part, List<String> was, int keyParts) {}

  private final Workspace workspace;
  private final Definition stored;
  private final ZoneId zone;
  private final List<Definition.Part> parts = new ArrayList<>();
  private final Map<String, Carried> carried = new HashMap<>();
  private final Map<String, String> renamed = new HashMap<>();
  private final List<String> changes = new ArrayList<>();
  private final List<String> losses = new ArrayList<>();

  Migration(Workspace workspace, Definition stored, List<Wanted> wanted, ZoneId zone) {
    this.workspace = workspace;
    this.stored = stored;
    this.zone = zone;
    Set<Definition.Part> unclaimed = new LinkedHashSet<>(stored.parts());
    for (Wanted next : wanted) {
      Definition.Part part = next.part();
      Optional<Definition.Part> earlier =
          stored
              .part(part.name(), part.isReference())
              .or(() ->
                  next.was().stream()
                      .flatMap(name -> stored.part(name, part.isReference()).stream())
                      .filter(unclaimed::contains)
                      .filter(old ->
                          wanted.stream()
                              .noneMatch(other -> other.part().name().equals(old.name())))
                      .findFirst());
      earlier.ifPresent(unclaimed::remove);
      if (earlier.isEmpty()) {
        add(next);
      } else if (part.isReference()) {
        carryReference(earlier.get(), next);
      } else {
        carryColumn(earlier.get(), next);
      }
    }
    unclaimed.removeIf(part -> part.type().equals(Definition.Part.JUNK));
    unclaimed.forEach(part ->
        losses.add(
            "drops " + describe(part) + " (if it has a new name, add was: " + part.name() + ")"));
    findStrangeColumns();
  }

  private void add(Wanted wanted) {
    Definition.Part part = wanted.part();
    parts.add(part.addedIn(workspace.load().id()));
    changes.add("adds " + describe(part));
    // Stored facts never brought a key for a new reference, so their member is unknown.
    part.tableColumns()
        .forEach(
            column -> carried.put(column, Carried.constant(part.isReference() ? "-1" : "null")));
    numbered("_" + part.name() + "_", wanted.keyParts())
        .forEach(column -> carried.put(column, Carried.constant("null")));
  }

  private void carryReference(Definition.Part earlier, Wanted wanted) {
    Definition.Part part = wanted.part();
    if (!earlier.type().equals(part.type())) {
      losses.add(
          "forgets what stored rows refer to through '"
              + earlier.name()
              + "', which now points elsewhere");
      add(wanted);
      return;
    }
    parts.add(part.continuing(earlier));
    if (rename(earlier, part)) {
      for (String suffix : concat(List.of("_id"), numbered("_", wanted.keyParts()))) {
        carried.put("_" + part.name() + suffix, Carried.from("_" + earlier.name() + suffix));
        renamed.put("_" + earlier.name() + suffix, "_" + part.name() + suffix);
      }
      carried.put(part.name() + "_key", Carried.from(earlier.name() + "_key"));
    }
  }

  private void carryColumn(Definition.Part earlier, Wanted wanted) {
    Definition.Part part = wanted.part();
    if (!earlier.input().equals(part.input())) {
      losses.add("drops the values of '" + earlier.name() + "', which another input now supplies");
      add(wanted);
      return;
    }
    parts.add(part.continuing(earlier));
    Conversion conversion =
        new Conversion(
            ColumnType.parse(earlier.type()).orElseThrow(),
            ColumnType.parse(part.type()).orElseThrow());
    boolean retyped = !earlier.type().equals(part.type());
    if (rename(earlier, part) || retyped) {
      for (String prefix : List.of("", "previous_")) {
        carried.put(
            prefix + part.name(),
            new Carried(
                prefix + earlier.name(), conversion.apply(quote(prefix + earlier.name()), zone)));
      }
    }
    if (retyped) {
      boolean safe =
          conversion.isWidening()
              || (conversion.dependsOnValues()
                  && !anyStored(conversion.loses(quote(earlier.name()))));
      (safe ? changes : losses)
          .add(
              (safe ? "widens '" : "narrows '")
                  + part.name()
                  + "' from "
                  + earlier.type()
                  + " to "
                  + part.type());
    }
    if (earlier.scd() != part.scd()) {
      boolean dropsHistory = earlier.scd() == Scd.VERSIONED || earlier.scd() == Scd.WITH_PREVIOUS;
      (dropsHistory ? losses : changes)
          .add(
              "changes '"
                  + part.name()
                  + "' from scd "
                  + earlier.scd().number()
                  + " to scd "
                  + part.scd().number()
                  + (!dropsHistory
                      ? ""
                      : earlier.scd() == Scd.VERSIONED
                          ? ", which joins versions"
                          : ", which drops previous_" + earlier.name()));
    }
  }

  private boolean rename(Definition.Part earlier, Definition.Part part) {
    if (earlier.name().equals(part.name())) {
      return false;
    }
    renamed.put(earlier.name(), part.name());
    changes.add("renames '" + earlier.name() + "' to '" + part.name() + "'");
    return true;
  }

  /** A column that someone added by hand would go when the table is written anew. */
  private void findStrangeColumns() {
    Set<String> known = new HashSet<>(Dimension.SYSTEM_COLUMNS);
    known.addAll(List.of(stored.name() + "_key", stored.name() + "_durable_key", Audit.KEY));
    stored.parts().forEach(part -> known.addAll(part.tableColumns()));
    for (SqlColumn column : workspace.changes().columnsOf(stored.table())) {
      if (!known.contains(column.name()) && !column.name().startsWith("_")) {
        losses.add("drops the column '" + column.name() + "', which the model has never had");
      }
    }
  }

  boolean anyStored(String condition) {
    StoredRows rows = StoredRows.of(workspace.changes(), stored);
    return workspace.changes().exists(stored.table())
        && workspace
            .database()
            .hasRows(
                workspace
                    .database()
                    .fetch(
                        "(select "
                            + names(
                                rows.columns().stream()
                                    .filter(column ->
                                        condition.contains(quote(column))
                                            || column.equals("load_id"))
                                    .toList())
                            + " from "
                            + rows.relation()
                            + " s)"),
                condition);
  }

  private static String describe(Definition.Part part) {
    return (part.isReference() ? "the reference '" : "the column '") + part.name() + "'";
  }

  /** The stored identity, in the columns' new names. */
  List<String> storedIdentity() {
    return stored.identity().stream().map(column -> renamed.getOrDefault(column, column)).toList();
  }

  /** The value that a column will have, as an expression over the stored table. */
  String valueOf(String column) {
    return StoredRows.of(workspace.changes(), stored).valueOf(column, carried);
  }

  /** Whether a column's values change in a way that may make different ones equal. */
  boolean narrows(String column) {
    return losses.stream().anyMatch(loss -> loss.startsWith("narrows '" + column + "'"));
  }

  List<Definition.Part> parts() {
    return parts;
  }

  Map<String, Carried> carried() {
    return carried;
  }

  List<String> changes() {
    return changes;
  }

  List<String> losses() {
    return losses;
  }
}

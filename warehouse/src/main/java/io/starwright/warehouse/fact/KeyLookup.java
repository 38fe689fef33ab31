package io.starwright.warehouse.fact;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.starwright.config.model.Audit;
import io.starwright.config.model.Column;
import io.starwright.warehouse.input.Field;
import io.starwright.warehouse.quality.Batch;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Gives rows the surrogate key of each reference: the version that is valid at the fact's time. */
final class KeyLookup {

  private final FactTable table;
  private final List<Role> roles;

  KeyLookup(FactTable table, List<Role> roles) {
    this.table = table;
    this.roles = roles;
  }

  /** Incoming rows, found by their natural keys, in the shape of the fact's table. */
  String forIncoming(String rows, UnaryOperator<String> addAuditKey, int loadId) {
    List<String> columns =
        new ArrayList<>(
            List.of(
                names(
                    "s",
                    concat(
                        table.declared(),
                        table.keyParts().stream().map(Column::name).toList(),
                        Batch.ROW,
                        table.isDated() ? List.of("_as_of", Field.CHANGED_AT) : List.of("_as_of"))),
                loadId + " as load_id",
                "s." + Audit.KEY,
                "s._file as _last_file"));
    table
        .days()
        .forEach(day -> columns.add(table.dayKey("s", day) + " as " + quote(day.keyColumn())));
    for (Role role : roles) {
      columns.add(
          table.keyId("s", role.reference(), span(role) + "._key_id") + " as " + role.idColumn());
      columns.add(
          table.keyId("s", role.reference(), span(role) + "._surrogate")
              + " as "
              + role.keyColumn());
    }
    return "("
        + select(
            columns,
            addAuditKey.apply(rows),
            role -> role.lookupFor(rows),
            role -> role.isNamedBy("s", span(role)))
        + ")";
  }

  /** Stored rows, found again by the ids of their natural keys. */
  Rows forStored(Database database, Rows rows, List<String> allColumns) {
    List<String> columns =
        new ArrayList<>(
            List.of(
                names(
                    "s",
                    allColumns.stream()
                        .filter(column ->
                            roles.stream()
                                .noneMatch(role -> role.reference().keyColumn().equals(column)))
                        .toList())));
    // The ids of an empty and of an incomplete key are the special members' keys.
    roles.forEach(role ->
        columns.add(
            "coalesce("
                + span(role)
                + "._surrogate, s."
                + role.idColumn()
                + ") as "
                + role.keyColumn()));
    Map<Role, Rows> spans = new HashMap<>();
    roles.forEach(role -> spans.put(role, role.lookupForStored(rows)));
    boolean isCrowded =
        spans.entrySet().stream().anyMatch(role -> role.getKey().isCrowded(role.getValue()));
    String query =
        select(
            columns,
            isCrowded ? database.fetch(rows) : rows.relation(),
            role -> requireNonNull(spans.get(role)),
            role -> span(role) + "._key_id = s." + role.idColumn());
    return isCrowded
        ? database.work("restated", query)
        : database.workInWarehouse("restated", query);
  }

  private String select(
      List<String> columns,
      String rows,
      Function<Role, Rows> spans,
      Function<Role, String> isKeyOfRow) {
    return sql("select {columns} from (select r.*, {time} as _time from {rows} r) s{joins}")
        .with("columns", String.join(", ", columns))
        .with("time", table.time("r"))
        .with("rows", rows)
        .with(
            "joins",
            roles.stream()
                .map(role ->
                    "\n"
                        + role.join(
                            rows, spans.apply(role), span(role), isKeyOfRow.apply(role), "s._time"))
                .collect(joining()))
        .text();
  }

  private String span(Role role) {
    return "k" + roles.indexOf(role);
  }
}

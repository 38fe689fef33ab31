package io.starwright.warehouse.audit;

import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.unionAll;
import static io.starwright.warehouse.sql.Sql.within;

import io.starwright.config.model.Column;
import io.starwright.config.model.Dimension;
import io.starwright.warehouse.dimension.Survivorship;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.TableName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The part of a matched member's story that tells of its records. */
record Provenance(Database database, Dimension dimension, StoredTarget target) {

  /** The query of each section, by its title. Takes the member's keys. */
  Map<String, String> queries(Rows keys) {
    TableName xref = TableName.etl(Dimension.XREF_PREFIX + dimension.name());
    List<String> observations =
        dimension.inputs().stream()
            .flatMap(input -> target.internal(input.ownName("observations")).stream())
            .map(table ->
                sql("select k._member_id, o._key_id, o._at, o._state, {columns} from {table} o"
                        + " join {keys} k on k._key_id = o._key_id where o._state <>"
                        + " 'unreadable'")
                    .with(
                        "columns",
                        names("o", dimension.columns().stream().map(Column::name).toList()))
                    .with("table", table)
                    .with("keys", keys)
                    .text())
            .toList();
    Map<String, String> queries = new LinkedHashMap<>();
    if (dimension.isMatched() && !observations.isEmpty() && database.catalog().has(xref)) {
      queries.put(
          "Its records",
          "select source, source_id, matched_by, score from "
              + within(xref, keys, List.of("_key_id"))
              + " x order by source, source_id");
      queries.put(
          "Where its values come from",
          new Survivorship(dimension).lineage(database.fetch(unionAll(observations))));
    }
    return queries;
  }
}

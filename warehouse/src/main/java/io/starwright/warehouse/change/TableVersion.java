package io.starwright.warehouse.change;

import io.starwright.warehouse.sql.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * One content of a table of the star.
 *
 * @param table its {@linkplain TableName#folded folded} name
 * @param dimension what the model calls it; null if it is no dimension
 * @param token tells this content from any other, even that of another warehouse
 */
public record TableVersion(TableName table, @Nullable String dimension, long number, String token) {

  public static TableVersion read(ResultSet row) throws SQLException {
    return new TableVersion(
        new TableName(row.getString("table_schema"), row.getString("table_name")),
        row.getString("dimension"),
        row.getLong("version"),
        row.getString("token"));
  }
}

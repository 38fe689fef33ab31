package io.starwright.warehouse.profile;

import java.time.Instant;
import java.util.List;

/**
 * What some source tables held at one moment.
 *
 * @param subject what people call the tables as a whole
 */
public record Profile(
    String subject,
    Instant takenAt,
    List<TableProfile> tables,
    List<Inclusion> inclusions,
    List<Unread> unread) {

  /** A table that could not be read. */
  public record Unread(String table, String reason) {}

  /** The inclusions by which a table refers to others. */
  public List<Inclusion> inclusionsOf(TableProfile table) {
    return inclusions.stream().filter(found -> found.table().equals(table.name())).toList();
  }
}

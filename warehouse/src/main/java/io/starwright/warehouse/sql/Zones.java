package io.starwright.warehouse.sql;

import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.sql;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Takes times between a zone's wall clock and UTC, which is the zone of every connection. */
public enum Zones {
  /** Quick, in DuckDB's own SQL. */
  IN_WORK_AREA("make_timestamp(epoch_us({moment}))", "make_timestamptz(epoch_us({moment}))"),
  ANYWHERE("cast({moment} as timestamp)", "cast({moment} as timestamptz)");

  /** PostgreSQL takes these names for fixed offsets, with no summer time. */
  private static final Map<String, String> CITIES =
      Map.of(
          "CET",
          "Europe/Brussels",
          "MET",
          "Europe/Brussels",
          "EET",
          "Europe/Athens",
          "WET",
          "Europe/Lisbon");

  private final String withoutZone;
  private final String withZone;

  Zones(String withoutZone, String withZone) {
    this.withoutZone = withoutZone;
    this.withZone = withZone;
  }

  /** A zone's wall-clock time as UTC. An hour that occurs twice is taken as the first. */
  public String toUtc(String local, ZoneId zone) {
    if (zone.normalized() instanceof ZoneOffset offset) {
      return shift(local, -offset.getTotalSeconds());
    }
    // Databases pick the second occurrence, so yesterday's offset is tried first.
    UnaryOperator<String> convert = time -> sql(withoutZone).with("moment", in(zone, time)).text();
    String byYesterday =
        "(" + convert.apply(local + " - interval '1' day") + " + interval '1' day)";
    return sql("case when {back} = {local} then {first} else {plain} end")
        .with("back", toLocal(byYesterday, zone))
        .with("local", local)
        .with("first", byYesterday)
        .with("plain", convert.apply(local))
        .text();
  }

  /** A UTC timestamp as a zone's wall-clock time. */
  public String toLocal(String utc, ZoneId zone) {
    return zone.normalized() instanceof ZoneOffset offset
        ? shift(utc, offset.getTotalSeconds())
        : in(zone, sql(withZone).with("moment", utc).text());
  }

  /** The moment in UTC at which a date begins in a zone. */
  public String midnight(String date, ZoneId zone) {
    return toUtc("cast(" + date + " as timestamp)", zone);
  }

  private static String in(ZoneId zone, String time) {
    return "timezone("
        + literal(CITIES.getOrDefault(zone.getId(), zone.getId()))
        + ", "
        + time
        + ")";
  }

  private static String shift(String time, int seconds) {
    return seconds == 0 ? time : "(" + time + " + interval '" + seconds + " seconds')";
  }
}

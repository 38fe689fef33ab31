package io.starwright.config.reading;

import io.starwright.config.model.ClusterSettings;
import io.starwright.config.model.WarehouseSettings;
import io.starwright.config.syntax.Entry;
import io.starwright.config.syntax.Problems;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads which servers share a project. */
final class ClusterReader {
  /** A lease is renewed each second, and one late renewal must not end it. */
  private static final Duration SHORTEST_LEASE = Duration.ofSeconds(3);

  private static final Duration LONGEST_LEASE = Duration.ofHours(1);

  private ClusterReader() {}

  /** Null if there is no member, which is how an environment does without its model's cluster. */
  static @Nullable ClusterSettings read(
      Entry entry, WarehouseSettings warehouse, Problems problems) {
    if (entry.get("members").children().isEmpty()) {
      return null;
    }
    if (warehouse.ledgerServer().isEmpty()) {
      problems.add(
          entry.line(),
          "a cluster cannot share a DuckDB file",
          "give 'warehouse' the url of a PostgreSQL database or of Trino, or write cluster: {"
              + " members: [] } for this environment");
    }
    Duration lease = entry.get("lease").duration().orElse(Duration.ofSeconds(30));
    if (lease.compareTo(SHORTEST_LEASE) < 0 || lease.compareTo(LONGEST_LEASE) > 0) {
      problems.add(entry.get("lease").line(), "'lease' is out of range", "give it 3s to 1h");
    }
    int attempts = entry.get("attempts").text().map(Integer::parseInt).orElse(3);
    if (attempts == 0) {
      problems.add(entry.get("attempts").line(), "'attempts' cannot be zero", "give it 1 or more");
    }
    return new ClusterSettings(members(entry.get("members"), problems), lease, attempts);
  }

  private static List<ClusterSettings.Member> members(Entry list, Problems problems) {
    List<ClusterSettings.Member> members = new ArrayList<>();
    for (Entry entry : list.children()) {
      if (entry.text().isEmpty()) {
        continue;
      }
      String[] parts = entry.text().get().toLowerCase(Locale.ROOT).split(":", 2);
      ClusterSettings.Member member =
          new ClusterSettings.Member(parts[0], Integer.parseInt(parts[1]));
      if (member.host().matches("[0.]+") || member.port() == 0 || member.port() > 65535) {
        problems.add(
            entry.line(),
            "no node can be reached at " + member,
            "give the address of one interface, and a port from 1 to 65535");
      } else if (members.contains(member)) {
        problems.add(
            entry.line(),
            "the member " + member + " is listed twice",
            "give each node an address or a port of its own");
      }
      members.add(member);
    }
    return List.copyOf(members);
  }
}

package io.starwright.config.model;

import java.time.Duration;
import java.util.List;

/**
 * The servers that share a project.
 *
 * @param lease how long a node may be silent before the others go on without it
 * @param attempts how many nodes may die of one load before it is given up
 */
public record ClusterSettings(List<Member> members, Duration lease, int attempts) {

  /** Where a node's cache listens, which also names the node. */
  public record Member(String host, int port) {
    @Override
    public String toString() {
      return host + ":" + port;
    }
  }
}

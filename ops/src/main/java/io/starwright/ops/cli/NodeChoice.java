package io.starwright.ops.cli;

import io.starwright.config.model.ClusterSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Which of a cluster's members a server is. */
final class NodeChoice {
  private NodeChoice() {}

  /** The member that is named or else the only one on this machine; empty if there is no such. */
  static Optional<ClusterSettings.Member> among(
      List<ClusterSettings.Member> members, @Nullable String named) {
    List<ClusterSettings.Member> found =
        members.stream()
            .filter(member ->
                named == null ? isHere(member) : member.toString().equalsIgnoreCase(named))
            .toList();
    return found.size() == 1 ? Optional.of(found.get(0)) : Optional.empty();
  }

  private static boolean isHere(ClusterSettings.Member member) {
    try {
      return NetworkInterface.getByInetAddress(InetAddress.getByName(member.host())) != null;
    } catch (IOException unknown) {
      return false;
    }
  }
}

package io.starwright.routes.cache;

import com.hazelcast.config.AdvancedNetworkConfig;
import com.hazelcast.config.Config;
import com.hazelcast.config.JavaSerializationFilterConfig;
import com.hazelcast.config.JoinConfig;
import com.hazelcast.config.ServerSocketEndpointConfig;
import io.starwright.config.model.ClusterSettings;
import io.starwright.warehouse.sql.LoadFailure;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Map;
import java.util.UUID;

/**
 * How Hazelcast is started. Left to its defaults, it listens on every interface, looks for peers by
 * multicast and at cloud addresses, reports home, and deserializes any class.
 */
final class MemberConfig {
  static final String NAME = "starwright";

  private MemberConfig() {}

  /** It cannot run without its members' port. The cluster's name is all that guards that. */
  static Config solitary() {
    return confined(UUID.randomUUID().toString(), "127.0.0.1", 0);
  }

  static Config clustered(
      ClusterSettings cluster, ClusterSettings.Member self, String clusterName) {
    Config config = confined(clusterName, addressOf(self), self.port());
    config
        .getAdvancedNetworkConfig()
        .getJoin()
        .getTcpIpConfig()
        .setEnabled(true)
        .setConnectionTimeoutSeconds(2)
        .setMembers(cluster.members().stream().map(ClusterSettings.Member::toString).toList());
    // A load must not wait for a silent member for longer than it would for its lease.
    long silence = cluster.lease().toSeconds();
    set(
        config,
        Map.of(
            "heartbeat.interval.seconds",
            1,
            "max.no.heartbeat.seconds",
            silence,
            "mastership.claim.timeout.seconds",
            silence,
            "operation.call.timeout.millis",
            silence * 1000,
            "max.join.seconds",
            silence,
            "wait.seconds.before.join",
            0,
            // Nodes that start together may each found a cluster of their own.
            "merge.first.run.delay.seconds",
            5,
            "merge.next.run.delay.seconds",
            10));
    return config;
  }

  private static String addressOf(ClusterSettings.Member member) {
    try {
      return InetAddress.getByName(member.host()).getHostAddress();
    } catch (UnknownHostException e) {
      throw new LoadFailure("The name of the node " + member + " has no address.", e);
    }
  }

  /** Clients get no port at all. */
  private static Config confined(String clusterName, String address, int port) {
    Config config = new Config(NAME).setClusterName(clusterName);
    AdvancedNetworkConfig network = config.getAdvancedNetworkConfig().setEnabled(true);
    ServerSocketEndpointConfig endpoint =
        new ServerSocketEndpointConfig().setPort(port).setPortAutoIncrement(false);
    endpoint.getInterfaces().setEnabled(true).addInterface(address);
    network.setMemberEndpointConfig(endpoint);
    JoinConfig join = network.getJoin();
    join.getAutoDetectionConfig().setEnabled(false);
    join.getMulticastConfig().setEnabled(false);
    join.getTcpIpConfig().setEnabled(false);
    config.getSerializationConfig().setJavaSerializationFilterConfig(membersOwnTypes());
    config
        .getSerializationConfig()
        .getCompactSerializationConfig()
        .setZeroConfigFilter(membersOwnTypes());
    config.getMetricsConfig().setEnabled(false);
    set(
        config,
        Map.of(
            "phone.home.enabled", false,
            "socket.bind.any", false,
            // A load that is told to stop must still be able to finish its step.
            "shutdownhook.enabled", false,
            "health.monitoring.level", "OFF",
            "partition.count", 23));
    return config;
  }

  /**
   * Entries are text and bytes, which take no Java serialization. Members need that only for a
   * region's settings, and to tell each other to try again.
   */
  private static JavaSerializationFilterConfig membersOwnTypes() {
    JavaSerializationFilterConfig filter =
        new JavaSerializationFilterConfig().setDefaultsDisabled(true);
    filter
        .getWhitelist()
        .addPackages("com.hazelcast.core", "com.hazelcast.spi.exception")
        .addClasses(
            "com.hazelcast.partition.NoDataMemberInClusterException",
            "java.lang.Throwable",
            "java.lang.Exception",
            "java.lang.RuntimeException",
            "java.lang.IllegalStateException",
            "java.util.concurrent.ExecutionException",
            "java.lang.StackTraceElement",
            "[Ljava.lang.StackTraceElement;",
            "java.util.Collections$EmptyList",
            "java.util.Properties",
            "java.util.Hashtable");
    return filter;
  }

  private static void set(Config config, Map<String, Object> properties) {
    properties.forEach((name, value) -> config.setProperty("hazelcast." + name, value.toString()));
  }
}

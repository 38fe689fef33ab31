package io.starwright.routes.cache;

import com.hazelcast.config.AdvancedNetworkConfig;
import com.hazelcast.config.Config;
import com.hazelcast.config.EvictionConfig;
import com.hazelcast.config.EvictionPolicy;
import com.hazelcast.config.JavaSerializationFilterConfig;
import com.hazelcast.config.JoinConfig;
import com.hazelcast.config.MapConfig;
import com.hazelcast.config.MaxSizePolicy;
import com.hazelcast.config.ServerSocketEndpointConfig;
import com.hazelcast.core.DistributedObject;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.IMap;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * One region of this process's Hazelcast member, which starts when it is first needed. It holds
 * only text and bytes, and is never the record of anything: any entry may be gone at any time.
 */
public final class Cache<V> {
  private static final String MEMBER = "starwright";
  private static final int MEGABYTES_PER_REGION = 128;

  static {
    // Hazelcast logs before it has read its configuration, and by default to the terminal.
    System.getProperties().putIfAbsent("hazelcast.logging.type", "slf4j");
  }

  private final IMap<String, V> entries;

  private Cache(IMap<String, V> entries) {
    this.entries = entries;
  }

  /** The region with a name, which must always come with the same lifetime for its entries. */
  public static Cache<String> region(String name, Duration lifetime) {
    return open(name, lifetime);
  }

  static Cache<byte[]> ofBytes(String name, Duration lifetime) {
    return open(name, lifetime);
  }

  private static synchronized <V> Cache<V> open(String name, Duration lifetime) {
    HazelcastInstance member =
        running().orElseGet(() -> Hazelcast.newHazelcastInstance(solitary()));
    member
        .getConfig()
        .addMapConfig(
            new MapConfig(name)
                .setBackupCount(0)
                .setTimeToLiveSeconds((int) Math.min(Integer.MAX_VALUE, lifetime.toSeconds() + 1))
                .setEvictionConfig(
                    new EvictionConfig()
                        .setEvictionPolicy(EvictionPolicy.LRU)
                        .setMaxSizePolicy(MaxSizePolicy.USED_HEAP_SIZE)
                        .setSize(MEGABYTES_PER_REGION)));
    return new Cache<>(member.getMap(name));
  }

  /** Drops all that any region holds. */
  public static synchronized void clear() {
    running()
        .ifPresent(member -> member.getDistributedObjects().forEach(DistributedObject::destroy));
  }

  private static Optional<HazelcastInstance> running() {
    return Optional.ofNullable(Hazelcast.getHazelcastInstanceByName(MEMBER));
  }

  /**
   * Left to its defaults, Hazelcast listens on every interface, looks for peers by multicast and at
   * cloud addresses, reports home, and deserializes any class.
   */
  private static Config solitary() {
    // It cannot run without its members' port. The cluster's name is all that guards that, and
    // clients get no port at all.
    Config config = new Config(MEMBER).setClusterName(UUID.randomUUID().toString());
    AdvancedNetworkConfig network = config.getAdvancedNetworkConfig().setEnabled(true);
    ServerSocketEndpointConfig endpoint =
        new ServerSocketEndpointConfig().setPort(0).setPortAutoIncrement(false);
    endpoint.getInterfaces().setEnabled(true).addInterface("127.0.0.1");
    network.setMemberEndpointConfig(endpoint);
    JoinConfig join = network.getJoin();
    join.getAutoDetectionConfig().setEnabled(false);
    join.getMulticastConfig().setEnabled(false);
    join.getTcpIpConfig().setEnabled(false);
    JavaSerializationFilterConfig filter =
        new JavaSerializationFilterConfig().setDefaultsDisabled(true);
    filter.getWhitelist().addPrefixes("com.hazelcast.", "java.lang.", "java.util.");
    config.getSerializationConfig().setJavaSerializationFilterConfig(filter);
    config.getMetricsConfig().setEnabled(false);
    Map.of(
            "phone.home.enabled", "false",
            "socket.bind.any", "false",
            // A load that is told to stop must still be able to finish its step.
            "shutdownhook.enabled", "false",
            "health.monitoring.level", "OFF",
            "partition.count", "23")
        .forEach((name, value) -> config.setProperty("hazelcast." + name, value));
    return config;
  }

  /** The entries that there are for some keys. */
  public Map<String, V> getAll(Set<String> keys) {
    return entries.getAll(keys);
  }

  public void putAll(Map<String, V> more) {
    entries.setAll(more);
  }

  public void removeAll(List<String> keys) {
    keys.forEach(entries::delete);
  }
}

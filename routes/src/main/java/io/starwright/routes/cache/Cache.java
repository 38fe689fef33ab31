package io.starwright.routes.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.hazelcast.config.EvictionConfig;
import com.hazelcast.config.EvictionPolicy;
import com.hazelcast.config.MapConfig;
import com.hazelcast.config.MaxSizePolicy;
import com.hazelcast.core.DistributedObject;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastException;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.IMap;
import io.starwright.config.model.ClusterSettings;
import io.starwright.routes.files.Failures;
import io.starwright.warehouse.sql.LoadFailure;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One region of this process's Hazelcast member. Unless it has joined a cluster, that starts when
 * it is first needed. It holds only text and bytes, and is never the record of anything: any entry
 * may be gone at any time.
 */
public final class Cache<V> {
  private static final int MEGABYTES_PER_REGION = 128;

  static {
    // Hazelcast logs before it has read its configuration, and by default to the terminal.
    System.getProperties().putIfAbsent("hazelcast.logging.type", "slf4j");
  }

  /** Null outside a cluster. */
  private static volatile @Nullable Seal clusterSeal;

  private final @Nullable Seal seal = clusterSeal;
  private final String name;
  private final Duration lifetime;
  private final Function<V, byte[]> encoder;
  private final Function<byte[], V> decoder;
  private @Nullable IMap<String, Object> region;

  private Cache(
      String name, Duration lifetime, Function<V, byte[]> encoder, Function<byte[], V> decoder) {
    this.name = name;
    this.lifetime = lifetime;
    this.encoder = encoder;
    this.decoder = decoder;
  }

  /** The region with a name, which must always come with the same lifetime for its entries. */
  public static Cache<String> region(String name, Duration lifetime) {
    return new Cache<>(
        name, lifetime, text -> text.getBytes(UTF_8), bytes -> new String(bytes, UTF_8));
  }

  static Cache<byte[]> ofBytes(String name, Duration lifetime) {
    return new Cache<>(name, lifetime, Function.identity(), Function.identity());
  }

  /**
   * Shares all regions with those of a cluster's members that have the same secret.
   *
   * @throws LoadFailure if this one cannot listen at its address
   */
  public static synchronized void join(
      ClusterSettings cluster, ClusterSettings.Member self, String secret) {
    leave();
    Seal seal = new Seal(secret);
    try {
      Hazelcast.newHazelcastInstance(
          MemberConfig.clustered(cluster, self, seal.disguise("cluster")));
    } catch (HazelcastException | IllegalStateException e) {
      throw new LoadFailure(
          "The node " + self + " cannot start its cache at that address: " + Failures.describe(e),
          e);
    }
    clusterSeal = seal;
  }

  /**
   * Stops the member at once. To hand its entries over, it would have to wait for members that may
   * be silent.
   */
  public static synchronized void leave() {
    running().ifPresent(member -> member.getLifecycleService().terminate());
    clusterSeal = null;
  }

  /** Drops all that any region holds. */
  public static void clear() {
    running()
        .ifPresent(member -> member.getDistributedObjects().forEach(DistributedObject::destroy));
  }

  private static Optional<HazelcastInstance> running() {
    return Optional.ofNullable(Hazelcast.getHazelcastInstanceByName(MemberConfig.NAME));
  }

  private static synchronized HazelcastInstance member() {
    return running().orElseGet(() -> Hazelcast.newHazelcastInstance(MemberConfig.solitary()));
  }

  private IMap<String, Object> open() {
    HazelcastInstance member = seal == null ? member() : running().orElseThrow();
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
    return member.getMap(name);
  }

  private void use(Consumer<IMap<String, Object>> work) {
    try {
      region = region == null ? open() : region;
      work.accept(region);
    } catch (RuntimeException e) {
      // Whatever other members do, or fail to, counts as a miss.
      if (seal == null) {
        throw e;
      }
    }
  }

  private String stored(String key) {
    return seal == null ? key : seal.disguise(name + "\n" + key);
  }

  /** The entries that there are for some keys. */
  public Map<String, V> getAll(Set<String> keys) {
    Map<String, String> wanted = new HashMap<>();
    keys.forEach(key -> wanted.put(stored(key), key));
    Map<String, V> found = new HashMap<>();
    use(entries -> {
      Map<String, Object> values = entries.getAll(wanted.keySet());
      wanted.forEach((stored, key) -> {
        if (values.get(stored) instanceof byte[] bytes) {
          (seal == null ? Optional.of(bytes) : seal.open(stored, bytes))
              .ifPresent(value -> found.put(key, decoder.apply(value)));
        }
      });
    });
    return found;
  }

  public void putAll(Map<String, V> more) {
    Map<String, Object> values = new HashMap<>();
    more.forEach((key, value) -> {
      String stored = stored(key);
      values.put(
          stored, seal == null ? encoder.apply(value) : seal.close(stored, encoder.apply(value)));
    });
    use(entries -> entries.setAll(values));
  }

  public void removeAll(List<String> keys) {
    use(entries -> keys.forEach(key -> entries.delete(stored(key))));
  }
}

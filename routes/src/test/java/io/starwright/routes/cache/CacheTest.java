package io.starwright.routes.cache;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.instance.EndpointQualifier;
import com.hazelcast.map.IMap;
import io.starwright.config.model.ClusterSettings;
import java.io.IOException;
import java.io.Serializable;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class CacheTest {
  @Test
  void isAloneOnLoopbackAndCanBeEmptied() {
    Cache.region("towns", Duration.ofHours(1)).putAll(Map.of("9021", "Győr"));
    assertThat(Cache.region("towns", Duration.ofHours(1)).getAll(Set.of("9021", "1")))
        .isEqualTo(Map.of("9021", "Győr"));

    HazelcastInstance member = Hazelcast.getAllHazelcastInstances().iterator().next();
    assertThat(member.getCluster().getLocalMember().getAddressMap())
        .containsOnlyKeys(EndpointQualifier.MEMBER)
        .allSatisfy((kind, address) -> assertThat(address.getHost()).isEqualTo("127.0.0.1"));
    assertThat(member.getConfig().getAdvancedNetworkConfig().getJoin().isAutoDetectionEnabled())
        .isFalse();
    assertThat(member.getConfig().getProperties())
        .containsEntry("hazelcast.phone.home.enabled", "false")
        .containsEntry("hazelcast.socket.bind.any", "false");

    Cache.clear();
    assertThat(Cache.region("towns", Duration.ofHours(1)).getAll(Set.of("9021"))).isEmpty();
  }

  @Test
  void anotherMemberCanNeitherReadNorForgeEntries() throws IOException {
    ClusterSettings.Member self = freeAddress();
    ClusterSettings.Member other = freeAddress();
    ClusterSettings cluster = new ClusterSettings(List.of(self, other), Duration.ofSeconds(30), 3);
    Cache.join(cluster, self, "secret");
    HazelcastInstance own = Hazelcast.getHazelcastInstanceByName(MemberConfig.NAME);
    // The cluster's name crosses the network in the open.
    HazelcastInstance stranger =
        Hazelcast.newHazelcastInstance(
            MemberConfig.clustered(cluster, other, own.getConfig().getClusterName())
                .setInstanceName("stranger"));
    try {
      assertThat(own.getCluster().getMembers())
          .extracting(member -> member.getAddressMap().values().toString())
          .containsExactly(
              "[[127.0.0.1]:" + self.port() + "]", "[[127.0.0.1]:" + other.port() + "]");
      Cache<String> towns = Cache.region("towns", Duration.ofHours(1));
      Map<String, String> entries = Map.of("9021", "Gyor", "1011", "Budapest");
      towns.putAll(entries);
      assertThat(towns.getAll(entries.keySet())).isEqualTo(entries);

      IMap<String, Object> seen = stranger.getMap("towns");
      List<String> names = List.copyOf(seen.keySet());
      assertThat(names).hasSize(2).doesNotContainAnyElementsOf(entries.keySet());
      assertThat(names)
          .map(name -> new String((byte[]) seen.get(name), ISO_8859_1))
          .noneMatch(value -> value.contains("Gyor"));
      seen.set(names.get(0), seen.get(names.get(1)));
      seen.set(names.get(1), "Wien".getBytes(ISO_8859_1));
      assertThat(towns.getAll(entries.keySet())).isEmpty();

      for (Object foreign : List.of(new Random(), new Unknown("x"))) {
        seen.set(names.get(0), foreign);
        assertThatThrownBy(() -> own.getMap("towns").get(names.get(0)))
            .hasStackTraceContaining("is not allowed");
        assertThat(towns.getAll(entries.keySet())).isEmpty();
      }
    } finally {
      stranger.getLifecycleService().terminate();
      Cache.leave();
    }
  }

  record Unknown(String text) implements Serializable {}

  private static ClusterSettings.Member freeAddress() throws IOException {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return new ClusterSettings.Member("127.0.0.1", free.getLocalPort());
    }
  }
}

package io.starwright.routes.cache;

import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.instance.EndpointQualifier;
import java.time.Duration;
import java.util.Map;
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
}
